CYPHER 5
MATCH (store:Store {id: 'store'})
SET store.lock = true
REMOVE store.lock
WITH store
SET store.journalFolders = [one IN coalesce(store.journalFolders, []) WHERE NOT one IN $ids] + $ids
