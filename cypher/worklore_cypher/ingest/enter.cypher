CYPHER 5
CYPHER replan=skip
// Position and order live on the relationship, so that a piece moves without a new version.
// Forgetting an item deletes its relationships, and with them all that is kept here.
MATCH (source:Source {id: $id})
UNWIND $rows AS row
MATCH (item:Knowledge {id: row.item})
OPTIONAL MATCH ()-[old:INGESTED_FROM {piece: row.was}]->()
USING INDEX old:INGESTED_FROM(piece)
WITH source, row, item, old, coalesce(old.extracted AND row.unchanged, false) AS extracted
DELETE old
CREATE (item)-[:INGESTED_FROM {
  source: $id, name: $name, generation: $generation, piece: row.piece, named: row.named,
  said: row.said, order: row.order, position: row.position, extracted: extracted
}]->(source)
WITH row, extracted
WHERE extracted
RETURN row.item AS row
