CYPHER 5
// Those of a process's shelves that hold what the graph has destroyed, each with the revision to
// catch up to: 0 if all of it must go.
MATCH (store:Store {id: 'store'})
UNWIND $shelves AS shelf
OPTIONAL MATCH (partition:Partition {id: shelf.partition})
WITH shelf, CASE WHEN shelf.epoch = store.epoch THEN coalesce(partition.revision, 0) ELSE 0 END AS now
WHERE now = 0 OR now > shelf.revision AND EXISTS {
  MATCH (gone:Tombstone {partition: shelf.partition}) WHERE gone.revision > shelf.revision
}
RETURN shelf { .*, revision: now } AS row
