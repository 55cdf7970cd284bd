CYPHER 5
MATCH (job:Job {organization: $id})
WHERE job.id > ''
WITH job LIMIT $limit
DETACH DELETE job
RETURN count(*) AS row
