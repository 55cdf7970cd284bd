CYPHER 5
// A shortened period, or a clock that was set back, must not leave a schedule waiting.
UNWIND $schedules AS row
MERGE (job:Job {id: row.id})
ON CREATE SET job += row
WITH job, row
WHERE job.lease IS NULL AND job.dueAt > row.dueAt
SET job.dueAt = row.dueAt
