CYPHER 5
// The lock comes first, so that a review being written is destroyed too.
UNWIND $ids AS id
MATCH (run:Run {id: id})
SET run.lock = true
WITH run, id
FOREACH (part IN [(run)<-[:OF|TRACE_OF]-(part) | part] | DETACH DELETE part)
DETACH DELETE run
RETURN id AS row
