CYPHER 5
UNWIND $ids AS id
MATCH (key:ApiKey {id: id})
SET key.revokedAt = $now
