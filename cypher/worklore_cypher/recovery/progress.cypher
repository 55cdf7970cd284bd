CYPHER 5
MATCH (store:Store {id: 'store'})
WHERE store.embedder IS NOT NULL
RETURN store { .embedder, .reembeddingTo, .reembeddedThrough } AS row
