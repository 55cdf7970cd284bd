CYPHER 5
// Every step of an import takes this lock first, and goes on only if it has not been taken over.
MATCH (claim:Import {id: $id})
SET claim.touchedAt = $now
WITH claim
WHERE claim.state = 'STAGING'
SET claim.state = $state
RETURN claim.id AS row
