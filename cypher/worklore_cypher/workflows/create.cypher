CYPHER 5
// workflows/save then gives it a name and a head.
MATCH (scope:Scope {id: $scope})
CREATE (:Workflow {
  id: $id, scope: $scope, environment: $environment, upstream: $upstream, createdAt: $now
})-[:IN_SCOPE]->(scope)
RETURN $id AS row
