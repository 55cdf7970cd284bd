CYPHER 5
CALL () {
  MATCH (actor:Actor)-[:HAS_ROLE|BELONGS_TO]->(scope:Scope)
  WHERE actor.organization <> scope.organization
  RETURN actor AS node
  UNION
  MATCH (scope:Scope)<-[:IN_SCOPE]-(item:Knowledge)-[:ABOUT]->(actor)
  WHERE actor.organization <> scope.organization
  RETURN item AS node
  UNION
  // Only the platform is shared: a tenant overrides its items, and offers it some.
  MATCH (item:Knowledge)-[:OVERRIDES|FOLLOWS|PROMOTED_FROM|SUMMARIZES|APPLIES_TO]->(other)
  MATCH (item)-[:IN_SCOPE]->(here:Scope), (other)-[:IN_SCOPE]->(there:Scope)
  WHERE item.environment <> other.environment
     OR here.organization <> there.organization AND NOT $platform IN [here.id, there.id]
  RETURN item AS node
}
RETURN node.id AS row
LIMIT 20
