CYPHER 5
MATCH (job:Job {id: $job.id})
// A move of its scope may have changed `within` since the job was read.
WITH job, $job AS saved
SET job += saved { .*, within: job.within }
SET job.slot = CASE WHEN job.dueAt IS NOT NULL THEN job.slot END
