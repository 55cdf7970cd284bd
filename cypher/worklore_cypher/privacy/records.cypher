CYPHER 5
UNWIND $refs AS ref
MATCH (node) WHERE elementId(node) = ref[1] AND node.id = ref[0]
RETURN node {
  .*, vectors: null, signals: null,
  item: [(node)-[:VERSION_OF]->(item) | item.id][0],
  scope: coalesce(node.scope, [(node)-[:IN_SCOPE]->(scope) | scope.id][0]),
  roles: [(node)-[grant:HAS_ROLE]->(scope) | {scope: scope.id, role: grant.role}],
  part: [(node)<-[:TRACE_OF]-(part) | properties(part)][0]
} AS row
ORDER BY node.id
