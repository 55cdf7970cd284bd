CYPHER 5
MATCH (scope:Platform|Organization)
WHERE scope.deletedAt IS NULL
RETURN scope.id AS row
