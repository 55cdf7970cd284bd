CYPHER 5
MATCH (store:Store {id: 'store'})
WHERE store.embedder IS NOT NULL
RETURN store {
  .embedder,
  .reembeddingTo,
  lineage: coalesce(store.lineage, [store.epoch]),
  journalFolders: coalesce(store.journalFolders, [])
} AS row
