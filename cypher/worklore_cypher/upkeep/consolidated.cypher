CYPHER 5
MATCH (partition:Partition {id: $id})
SET partition.consolidatedAt = $now
