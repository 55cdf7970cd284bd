CYPHER 5
CALL () {
  MATCH (invocation:Invocation {agent: $id}) RETURN invocation
  UNION ALL
  MATCH (invocation:Invocation {user: $id}) RETURN invocation
}
RETURN invocation.id AS row
LIMIT $limit
