CYPHER 5
CYPHER replan=skip
// It joins the chain later, so that no write waits for the chain's lock.
CREATE (entry:AuditEntry)
SET entry = $entry, entry.unsealed = $entry.organization
// Returns a row while an export holds the organization still.
WITH entry
MATCH (pause:Pause {organization: $entry.organization})
WHERE pause.until > entry.at
RETURN pause.id AS row
