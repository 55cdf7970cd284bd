CYPHER 5
MATCH (job:Job {id: $job.id})
SET job += $job
SET job.slot = CASE WHEN job.dueAt IS NOT NULL THEN job.slot END
