CYPHER 5
UNWIND $partitions AS partition
MATCH (item:Knowledge {partition: partition})
WHERE item.flag IS NOT NULL AND item.status = 'ACTIVE'
RETURN item.id AS row
