CYPHER 5
// Each site says what runs/rules.py lets the caller read in one scope.
UNWIND $sites AS site
CALL (site) {
  MATCH (review:Review {scope: site.scope, environment: $environment})-[:OF]->(run)
  USING INDEX review:Review(scope, environment, id)
  WHERE review.id < $cursor
    AND run.createdAt > site.keptSince
    AND ($erasing = [] OR NOT coalesce(run.user, run.recorder) IN $erasing)
    AND (site.everything OR run.user IN $selves
         OR run.recorder IN $selves AND NOT ($represents AND run.user IS NOT NULL))
    AND ($recorder IS NULL OR run.recorder = $recorder)
    AND ($workflow IS NULL OR run.workflow = $workflow)
    AND ($step IS NULL OR run.step = $step)
    AND ($model IS NULL OR run.model = $model)
    AND ($since IS NULL OR review.createdAt >= $since)
    AND ($before IS NULL OR review.createdAt < $before)
    AND ($reviewer IS NULL OR review.reviewer = $reviewer)
    AND ($verdict IS NULL OR review.verdict = $verdict)
  RETURN review
  ORDER BY review.scope DESC, review.environment DESC, review.id DESC
  LIMIT $limit
}
WITH review
ORDER BY review.id DESC
LIMIT $limit
RETURN review { .* } AS row
