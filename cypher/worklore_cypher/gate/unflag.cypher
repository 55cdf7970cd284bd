CYPHER 5
MATCH (item:Knowledge {id: $id})
WHERE item.flag IS NOT NULL
REMOVE item.flag, item.flaggedAt, item.flaggedBy
RETURN item.id AS row
