CYPHER 5
// Takes up to $limit entries that this load did not bring. An item that another entry still
// stands for is returned as kept.
MATCH (item:Knowledge)-[entry:INGESTED_FROM {source: $id}]->()
USING INDEX entry:INGESTED_FROM(source, generation)
WHERE entry.generation < $generation AND item.status = 'ACTIVE'
WITH item, entry LIMIT $limit
REMOVE entry.generation
RETURN {
  item: item.id,
  kept: EXISTS { (item)-[other:INGESTED_FROM]->() WHERE other.generation IS NOT NULL }
} AS row
