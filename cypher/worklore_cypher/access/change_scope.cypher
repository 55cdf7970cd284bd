CYPHER 5
MATCH (scope:Scope {id: $id})
SET scope += $changes
