CYPHER 5
// Each site says what runs/rules.py lets the caller read in one scope. Ids are all of one length,
// so the prefix is either one recorder or, when empty, any.
UNWIND $sites AS site
MATCH (run:Run {scope: site.scope, environment: $environment})
USING INDEX run:Run(scope, environment, recorder, createdAt)
WHERE run.recorder STARTS WITH coalesce($recorder, '')
  AND run.createdAt > site.keptSince
  AND ($erasing = [] OR NOT coalesce(run.user, run.recorder) IN $erasing)
  AND (site.everything OR run.user IN $selves
       OR run.recorder IN $selves AND NOT ($represents AND run.user IS NOT NULL))
  AND ($workflow IS NULL OR run.workflow = $workflow)
  AND ($step IS NULL OR run.step = $step)
  AND ($model IS NULL OR run.model = $model)
  AND ($since IS NULL OR run.startedAt >= $since)
  AND ($before IS NULL OR run.startedAt < $before)
WITH run.recorder AS recorder, collect(run.signals) AS signals
RETURN [recorder, signals] AS row
