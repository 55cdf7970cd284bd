CYPHER 5
UNWIND $partitions AS partition
MATCH (item:Knowledge {partition: partition})
WHERE item.revision > 0
RETURN item.id AS row
LIMIT $limit
