CYPHER 5
MATCH (actor:Actor {id: $id})
SET actor += $changes
