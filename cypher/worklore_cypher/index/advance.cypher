CYPHER 5
CYPHER replan=skip
UNWIND $partitions AS row
MERGE (partition:Partition {id: row.id})
ON CREATE SET partition += row, partition.revision = 0
SET partition.revision = partition.revision + 1
RETURN [partition.id, partition.revision] AS row
