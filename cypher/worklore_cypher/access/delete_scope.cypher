CYPHER 5
// Anything that points at a scope, other than a grant, lives in it.
MATCH (scope:Scope {id: $id})
WHERE NOT EXISTS { (scope)<-[:!HAS_ROLE]-() }
FOREACH (version IN [(scope)-[:HAD_POLICY]->(version) | version] | DETACH DELETE version)
// Its tombstones and audit entries outlive it, and are found through this.
CREATE (:FormerScope {id: $id, organization: scope.organization})
DETACH DELETE scope
RETURN $id AS row
