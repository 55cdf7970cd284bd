CYPHER 5
CYPHER replan=skip
// As access/scopes, with the policies on the way up, so that a write reads its rules for free.
UNWIND $refs AS ref
OPTIONAL MATCH (byId:Scope {id: ref})
OPTIONAL MATCH (byPath:Scope {path: ref})
WITH coalesce(byId, byPath) AS scope
WHERE scope IS NOT NULL
WITH scope, [(scope)-[:CHILD_OF*0..]->(above) | above] AS path
RETURN scope {
  .*, lineage: [above IN path | above.id], policies: [above IN path | above.policy]
} AS row
