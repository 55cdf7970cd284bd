CYPHER 5
// The scope holds its present settings, so that recall reads them with its path.
MATCH (scope:Scope {id: $scope})
SET scope.policy = $settings, scope.policyVersion = coalesce(scope.policyVersion, 0) + 1
CREATE (scope)-[:HAD_POLICY]->(:PolicyVersion {
  id: $id, number: scope.policyVersion, settings: $settings, author: $author, createdAt: $now
})
