CYPHER 5
// The active items that stood at these places in an earlier load, and that this one has not met.
UNWIND $orders AS order
MATCH (item:Knowledge)-[entry:INGESTED_FROM {source: $id, order: order}]->()
USING INDEX entry:INGESTED_FROM(source, order)
WHERE entry.generation < $generation AND NOT entry.named AND item.status = 'ACTIVE'
RETURN entry { .piece, .order, .said, item: properties(item) } AS row
