CYPHER 5
// Some of what lives in an organization's scopes. Parts go before the whole that leads to them.
CALL () {
  MATCH (:Scope {id: $id})<-[:CHILD_OF*0..]-(scope)
  CALL (scope) { MATCH (scope)<-[:IN_SCOPE]-(whole) RETURN whole LIMIT $wholes }
  RETURN whole LIMIT $wholes
}
CALL (whole) {
  MATCH (whole:Workflow)<-[:VERSION_OF]-()-[:PART_OF|DEFINED_BY]-(node) RETURN node, 0 AS turn
  UNION ALL
  MATCH (whole)<-[:VERSION_OF|ENDS_WITH|OF|TRACE_OF|DECIDES|EVALUATES|ENTERS|MADE_BY|STATE_OF|ASKED_BY]-(node)
  RETURN node, 1 AS turn
  UNION ALL
  RETURN whole AS node, 2 AS turn
}
WITH node, turn ORDER BY turn LIMIT $limit
// What it gave the platform stays, with no flag that points back.
FOREACH (gift IN [(node)-[:PRODUCED]->(gift) WHERE node.desk = $platform | gift] |
  REMOVE gift.flag, gift.flaggedAt, gift.flaggedBy)
DETACH DELETE node
RETURN count(*) AS row
