CYPHER 5
// A path is longer than its parent's, so paths that follow the tree also rule out a cycle.
MATCH (scope:Scope)
WITH scope, [(scope)-[:CHILD_OF]->(parent) | parent] AS parents
WITH scope, parents, parents[0] AS parent
WHERE NOT coalesce(CASE
  WHEN scope.id = $platform THEN size(parents) = 0
  WHEN size(parents) <> 1 THEN false
  WHEN parent.id = $platform THEN scope:Organization AND scope.organization = scope.id
  ELSE scope.organization = parent.organization
       AND scope.path = parent.path + '/' + split(scope.path, '/')[-1]
END, false)
RETURN scope.id AS row
LIMIT 20
