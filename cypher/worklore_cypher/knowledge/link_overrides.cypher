CYPHER 5
// Makes each item's OVERRIDES relationships agree with its `overrides` property.
UNWIND $ids AS id
MATCH (item:Knowledge {id: id})
FOREACH (old IN [(item)-[link:OVERRIDES]->() | link] | DELETE old)
WITH item
UNWIND item.overrides AS target
MATCH (loser:Knowledge {id: target})
CREATE (item)-[:OVERRIDES]->(loser)
