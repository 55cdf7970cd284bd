CYPHER 5
MATCH (job:Job {id: $id})
SET job.lock = true
REMOVE job.lock
RETURN job { .* } AS row
