CYPHER 5
UNWIND $refs AS hash
MATCH (key:ApiKey {hash: hash})
RETURN key { .* } AS row
