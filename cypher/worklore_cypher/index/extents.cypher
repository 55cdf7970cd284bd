CYPHER 5
MATCH (store:Store {id: 'store'})
UNWIND $ids AS id
MATCH (partition:Partition {id: id})
RETURN {
  epoch: store.epoch,
  partition: id,
  revision: partition.revision,
  items: COUNT { MATCH (item:Knowledge {partition: id}) WHERE item.revision > 0 }
} AS row
