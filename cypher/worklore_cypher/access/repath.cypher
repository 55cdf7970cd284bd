CYPHER 5
MATCH (top:Scope {id: $id})
WITH top, size(top.path) AS old
MATCH (scope)-[:CHILD_OF*0..]->(top)
SET scope.path = $path + substring(scope.path, old)
