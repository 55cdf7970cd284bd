CYPHER 5
UNWIND $refs AS ref
OPTIONAL MATCH (byId:Actor {id: ref})
OPTIONAL MATCH (byHandle:Actor {organization: $organization, handle: ref})
WITH coalesce(byId, byHandle) AS actor
WHERE actor.organization = $organization
RETURN actor { .*, grants: [
  (actor)-[grant:HAS_ROLE|BELONGS_TO]->(scope) |
  {role: grant.role, lineage: [(scope)-[:CHILD_OF*0..]->(above) | above.id]}
]} AS row
