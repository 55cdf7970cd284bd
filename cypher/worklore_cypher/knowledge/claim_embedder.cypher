CYPHER 5
MATCH (store:Store {id: 'store'})
SET store.embedder = coalesce(store.embedder, $identity)
RETURN store.embedder AS row
