CYPHER 5
MATCH (:Actor {id: $actor})-[grant:HAS_ROLE {role: $role}]->(:Scope {id: $scope})
DELETE grant
