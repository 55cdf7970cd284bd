CYPHER 5
// A retention period only shortens on the way down, so each holds for its whole subtree, as do
// a legal hold and session-only mode.
CALL () {
  MATCH (item:Knowledge)
  WHERE item.expiresAt <= $now AND coalesce(item.session, item.runKey) IS NOT NULL
  MATCH (item)-[:IN_SCOPE]->(scope)
  WITH item, [(scope)-[:CHILD_OF*0..]->(above) | above.id] AS lineage
  WHERE none(id IN lineage WHERE id IN $held)
    AND (item.expiresAt <= $lapsedBy OR any(id IN lineage WHERE id IN $sessionOnly))
  RETURN item
  UNION ALL
  UNWIND $limits AS limit
  MATCH (scope)-[:CHILD_OF*0..]->(:Scope {id: limit.scope})
  WHERE none(id IN [(scope)-[:CHILD_OF*0..]->(above) | above.id] WHERE id IN $held)
  MATCH (scope)<-[:IN_SCOPE]-(item)
  WHERE item:Knowledge AND item.kind = limit.kind AND item.updatedAt <= limit.keptSince
  RETURN item
}
WITH DISTINCT item LIMIT $most
RETURN item { .* } AS row
