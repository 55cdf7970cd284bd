CYPHER 5
UNWIND $ids AS id
MATCH (job:Job {id: id})
RETURN job { .* } AS row
