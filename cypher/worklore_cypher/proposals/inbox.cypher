CYPHER 5
// Each branch reads an index in order and stops at the limit, however long the queue is.
UNWIND $statuses AS status
CALL (status) {
  UNWIND $organizations AS organization
  CALL (status, organization) {
    MATCH (p:Proposal {organization: organization, environment: $environment, status: status})
    WHERE p.id < $before
    RETURN p.id AS id
    ORDER BY p.organization DESC, p.environment DESC, p.status DESC, p.id DESC LIMIT $limit
  }
  RETURN id
  UNION
  UNWIND $subtrees AS top
  MATCH (:Scope {id: top})((parent WHERE NOT parent:Platform)<-[:CHILD_OF]-())*(scope)
  WITH status, scope.id AS desk
  CALL (status, desk) {
    MATCH (p:Proposal {desk: desk, environment: $environment, status: status})
    WHERE p.id < $before
    RETURN p.id AS id
    ORDER BY p.desk DESC, p.environment DESC, p.status DESC, p.id DESC LIMIT $limit
  }
  RETURN id
  UNION
  UNWIND $owners AS owner
  CALL (status, owner) {
    MATCH (p:Proposal {owner: owner, environment: $environment, status: status})
    WHERE p.id < $before
    RETURN p.id AS id
    ORDER BY p.owner DESC, p.environment DESC, p.status DESC, p.id DESC LIMIT $limit
  }
  RETURN id
}
RETURN id AS row ORDER BY id DESC LIMIT $limit
