CYPHER 5
// Reading a property costs more than all the arithmetic, so each run's figures come as one packed
// value. Ids are all of one length, so a prefix is either one recorder or, when empty, any.
UNWIND $sites AS site
MATCH (run:Run {scope: site.scope, environment: $environment})
USING INDEX run:Run(scope, environment, recorder, createdAt)
WHERE run.recorder STARTS WITH coalesce($recorder, '')
  AND run.createdAt > site.keptSince
  AND (site.everything OR run.user IN $selves
       OR run.recorder IN $selves AND NOT ($represents AND run.user IS NOT NULL))
  AND ($workflow IS NULL OR run.workflow = $workflow)
  AND ($step IS NULL OR run.step = $step)
  AND ($model IS NULL OR run.model = $model)
  AND ($since IS NULL OR run.startedAt >= $since)
  AND ($before IS NULL OR run.startedAt < $before)
WITH run.recorder AS recorder, run.step AS step, run.model AS model,
     run.signals AS signals, run.correctedFields AS fields
WITH recorder, step, model,
     collect(CASE WHEN fields IS NULL THEN signals END) AS uncorrected,
     collect(CASE WHEN fields IS NOT NULL THEN [signals, fields] END) AS corrected
RETURN {
  recorder: recorder, step: step, model: model, uncorrected: uncorrected, corrected: corrected
} AS row
