CYPHER 5
MATCH (entry:AuditEntry {organization: $organization})
WHERE $after < entry.position <= $through
RETURN entry { .* } AS row
ORDER BY entry.organization, entry.position
