CYPHER 5
// The new epoch empties every cache of vectors. The journal keeps the name that it has.
MATCH (store:Store {id: 'store'})
SET store.lineage = coalesce(store.lineage, [store.epoch])
SET store += $progress, store.epoch = randomUUID()
