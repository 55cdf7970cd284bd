CYPHER 5
MATCH (partition:Partition {holder: $id})
RETURN [partition.id, partition.revision] AS row
