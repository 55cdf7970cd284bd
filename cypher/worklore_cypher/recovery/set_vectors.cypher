CYPHER 5
MATCH (store:Store {id: 'store'})
SET store.reembeddedThrough = $rows[-1].id
WITH store
UNWIND $rows AS row
MATCH (version:KnowledgeVersion {id: row.id})
SET version.cuts = row.cuts, version.vectors = row.vectors
