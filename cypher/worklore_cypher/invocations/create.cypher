CYPHER 5
MATCH (scope:Scope {id: $invocation.scope})
CREATE (invocation:Invocation)-[:IN_SCOPE]->(scope)
SET invocation = $invocation
