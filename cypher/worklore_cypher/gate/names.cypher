CYPHER 5
// Every name that an organization has, each with the scope whose viewers can look it up.
MATCH (scope)-[:CHILD_OF*0..]->(:Scope {id: $id})
RETURN {
  of: CASE WHEN scope.id = $id THEN 'organization' ELSE 'scope' END,
  names: [scope.name, split(scope.path, '/')[-1]],
  knownIn: scope.id
} AS row
UNION ALL
MATCH (scope)-[:CHILD_OF*0..]->(:Scope {id: $id})
CALL (scope) {
  MATCH (scope)<-[:IN_SCOPE]-(workflow:Workflow)
  RETURN workflow
}
RETURN {of: 'workflow', names: [workflow.name], knownIn: scope.id} AS row
UNION ALL
MATCH (actor:Actor {organization: $id})
WHERE actor.handle IS NOT NULL
RETURN {
  of: CASE WHEN actor:User THEN 'person' ELSE 'agent' END,
  names: [actor.name, actor.handle],
  knownIn: CASE WHEN NOT actor.guest THEN $id END
} AS row
