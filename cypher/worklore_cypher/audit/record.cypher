CYPHER 5
CREATE (entry:AuditEntry)
SET entry = $entry
