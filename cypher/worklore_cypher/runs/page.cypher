CYPHER 5
// Each site says what runs/rules.py lets the caller read in one scope.
UNWIND $sites AS site
CALL (site) {
  MATCH (run:Run {scope: site.scope, environment: $environment})
  USING INDEX run:Run(scope, environment, id)
  WHERE run.id < $cursor
    AND run.createdAt > site.keptSince
    AND ($erasing = [] OR NOT coalesce(run.user, run.recorder) IN $erasing)
    AND (site.everything OR run.user IN $selves
         OR run.recorder IN $selves AND NOT ($represents AND run.user IS NOT NULL))
    AND ($recorder IS NULL OR run.recorder = $recorder)
    AND ($workflow IS NULL OR run.workflow = $workflow)
    AND ($step IS NULL OR run.step = $step)
    AND ($model IS NULL OR run.model = $model)
    AND ($since IS NULL OR run.startedAt >= $since)
    AND ($before IS NULL OR run.startedAt < $before)
    AND ($runKey IS NULL OR run.runKey = $runKey)
    AND ($status IS NULL OR run.status = $status)
    AND ($verdict IS NULL OR run.verdict = $verdict)
    AND ($reviewed IS NULL OR $reviewed = (run.verdict IS NOT NULL))
  RETURN run
  ORDER BY run.scope DESC, run.environment DESC, run.id DESC
  LIMIT $limit
}
WITH run
ORDER BY run.id DESC
LIMIT $limit
RETURN run { .* } AS row
