CYPHER 5
UNWIND $ids AS id
MATCH (item:Knowledge {id: id})
RETURN item { .id, .partition, .kind, .updatedAt, .confirmedAt, .uses, .lastUsedOn } AS row
