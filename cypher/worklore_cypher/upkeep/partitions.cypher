CYPHER 5
MATCH (partition:Partition)
USING INDEX partition:Partition(id)
WHERE partition.id > $after AND partition.commons IS NOT NULL
WITH partition ORDER BY partition.id LIMIT $limit
MATCH (store:Store {id: 'store'})
RETURN {partition: partition.id, consolidatedAt: partition.consolidatedAt, epoch: store.epoch} AS row
ORDER BY partition.id
