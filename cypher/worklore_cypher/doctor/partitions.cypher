CYPHER 5
MATCH (item:Knowledge)
WHERE NOT (item)<-[:STAGES]-()
OPTIONAL MATCH (partition:Partition {id: item.partition})
WITH item, partition
WHERE NOT coalesce(
  item.revision <= partition.revision
  AND [(item)-[:IN_SCOPE]->(scope) | scope.id] = [split(item.partition, '/')[1]], false)
RETURN item.id AS row
LIMIT 20
