CYPHER 5
// The run is the lasting record of the arguments, under the capture policy.
MATCH (approval)-[:ASKED_BY]->(:Invocation {id: $id})
SET approval.expiresAt = CASE WHEN approval.expiresAt < $now THEN approval.expiresAt ELSE $now END
REMOVE approval.arguments
