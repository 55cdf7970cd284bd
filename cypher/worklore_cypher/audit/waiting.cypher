CYPHER 5
// Some organizations that have entries to seal.
MATCH (entry:AuditEntry)
WHERE entry.unsealed > '' AND entry.id > ''
WITH entry.unsealed AS organization
LIMIT 1000
RETURN DISTINCT organization AS row
