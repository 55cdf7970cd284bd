CYPHER 5
MATCH (actor:Actor {id: $actor}), (scope:Scope {id: $scope})
MERGE (actor)-[:HAS_ROLE {role: $role}]->(scope)
