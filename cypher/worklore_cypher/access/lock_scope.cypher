CYPHER 5
// Setting a property takes the node's lock, and removing it again leaves nothing to log.
MATCH (scope:Scope {id: $id})
SET scope.lock = true
REMOVE scope.lock
