CYPHER 5
// The platform's log outlives an organization, and so may what servers have cached under its ids.
MATCH (entry:AuditEntry {organization: $platform})
WHERE entry.id > '' AND any(id IN $ids WHERE id IN entry.targets)
RETURN entry.id AS row
LIMIT 1
