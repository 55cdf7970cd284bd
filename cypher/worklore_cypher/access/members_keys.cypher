CYPHER 5
// The keys and links of an organization's people that are not revoked.
MATCH (actor:Actor {organization: $id})
WHERE actor.handle IS NOT NULL AND actor:User
MATCH (key)-[:KEY_OF]->(actor)
WHERE key.revokedAt IS NULL
RETURN key { .* } AS row
