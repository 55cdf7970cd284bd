CYPHER 5
MATCH (entry:AuditEntry {unsealed: $id})
WHERE entry.id > ''
RETURN entry { .* } AS row
ORDER BY entry.unsealed, entry.id
LIMIT $limit
