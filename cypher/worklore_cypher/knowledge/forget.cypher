CYPHER 5
// What stays is a textless tombstone: it tells every index to drop the item, and keeps its
// thread in one piece.
UNWIND $stamps AS stamp
MATCH (item:Knowledge {id: stamp.id})
FOREACH (version IN [(version)-[:VERSION_OF]->(item) | version] | DETACH DELETE version)
FOREACH (link IN [(item)-[link:!FOLLOWS&!ENDS_WITH]-() | link] | DELETE link)
REMOVE item:Knowledge:Memory:Learning:Skill:Guideline
SET item:Tombstone, item = {id: stamp.id, partition: item.partition, revision: stamp.revision}
