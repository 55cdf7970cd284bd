CYPHER 5
UNWIND $ids AS id
MATCH (run:Run {id: id})
RETURN run { .* } AS row
