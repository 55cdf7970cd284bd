CYPHER 5
// A retention period only shortens on the way down, so each holds for its whole subtree.
UNWIND $limits AS limit
MATCH (scope)-[:CHILD_OF*0..]->(:Scope {id: limit.scope})
WHERE none(id IN [(scope)-[:CHILD_OF*0..]->(above) | above.id] WHERE id IN $held)
WITH scope.id AS scope, limit.keptSince AS keptSince
MATCH (run:Run {scope: scope})
USING INDEX SEEK run:Run(scope, createdAt)
WHERE run.createdAt <= keptSince
RETURN DISTINCT run.id AS row
LIMIT $most
