CYPHER 5
CYPHER replan=skip
// It joins the chain later, so that no write waits for the chain's lock.
WITH $entry AS given
CREATE (entry:AuditEntry)
SET entry = given { .*, unsealed: given.organization }
// Returns a row while an export holds the organization still.
WITH given
MATCH (pause:Pause {organization: given.organization})
WHERE pause.until > given.at
RETURN pause.id AS row
