CYPHER 5
UNWIND $ids AS id
MATCH (key:ApiKey {id: id})
RETURN key { .* } AS row
