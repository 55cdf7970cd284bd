CYPHER 5
// A retention period only shortens on the way down, so each holds for its whole subtree.
UNWIND $limits AS limit
MATCH (scope)-[:CHILD_OF*0..]->(:Scope {id: limit.scope})
WHERE none(id IN [(scope)-[:CHILD_OF*0..]->(above) | above.id] WHERE id IN $held)
MATCH (run:Run {scope: scope.id})
USING INDEX run:Run(scope, createdAt)
WHERE run.createdAt <= limit.keptSince
RETURN DISTINCT run.id AS row
LIMIT $most
