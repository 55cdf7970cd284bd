CYPHER 5
MATCH (job:Job)
WHERE job.dueAt <= $now AND job.kind IN $kinds
RETURN job { .* } AS row
ORDER BY job.dueAt
LIMIT 100
