CYPHER 5
// The scopes that have ever set a policy of their own.
MATCH (scope:Scope)
WHERE scope.policyVersion > 0
RETURN scope.id AS row
