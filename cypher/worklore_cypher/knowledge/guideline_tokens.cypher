CYPHER 5
MATCH (partition:Partition {commons: $commons})
MATCH (item:Guideline {partition: partition.id})
WHERE item.status = 'ACTIVE' AND coalesce(item.expiresAt > $now, true)
RETURN sum(item.tokens) AS row
