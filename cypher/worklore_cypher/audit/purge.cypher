CYPHER 5
MATCH (entry:AuditEntry {organization: $id})
WHERE entry.id > ''
WITH entry
LIMIT $limit
DELETE entry
RETURN count(*) AS row
