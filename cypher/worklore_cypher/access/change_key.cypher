CYPHER 5
MATCH (key:ApiKey {id: $id})
SET key += $changes
RETURN key { .* } AS row
