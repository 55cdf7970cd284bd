CYPHER 5
MATCH (actor:Actor {id: $key.actor})
CREATE (key:ApiKey)-[:KEY_OF]->(actor)
SET key = $key, key.hash = $hash
