CYPHER 5
// An extracted fact stands where its first turn does.
UNWIND $ids AS id
MATCH (item:Knowledge {id: id})
WITH item, COLLECT {
  MATCH (item)-[:EXTRACTED_FROM]->(turn:Knowledge)
  RETURN turn ORDER BY turn.id LIMIT $limit
} AS turns
WITH item, turns, coalesce(turns[0], item) AS cited
MATCH (cited)-[entry:INGESTED_FROM]->()
RETURN entry {.position, source: entry.name, item: item.id, turns: [turn IN turns | turn.id]} AS row
