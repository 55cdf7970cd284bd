CYPHER 5
// A restored database goes its own way: with empty caches, and a journal of its own.
MATCH (store:Store {id: 'store'})
WITH store, randomUUID() AS epoch
SET store.lineage = coalesce(store.lineage, [store.epoch]) + epoch
SET store.epoch = epoch
