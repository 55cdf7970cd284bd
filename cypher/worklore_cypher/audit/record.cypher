CYPHER 5
// It joins the chain later, so that no write waits for the chain's lock.
CREATE (entry:AuditEntry)
SET entry = $entry, entry.unsealed = $entry.organization
