CYPHER 5
MATCH (actor:Actor {id: $id})
FOREACH (key IN [(key)-[:KEY_OF]->(actor) | key] | DETACH DELETE key)
DETACH DELETE actor
