CYPHER 5
MATCH (invocation:Invocation {id: $id})
SET invocation += $changes
