CYPHER 5
// The next of a user's records, in every environment, by id.
CALL () {
  MATCH (node:Actor {id: $id}) RETURN node
  UNION
  MATCH (node)-[:KEY_OF]->(:Actor {id: $id}) RETURN node
  UNION
  MATCH (partition:Partition {holder: $id})
  MATCH (item:Knowledge {partition: partition.id})
  WHERE item.revision > 0
  MATCH (item)<-[:VERSION_OF*0..1]-(node)
  RETURN node
  UNION
  MATCH (:Scope {id: $organization})<-[:CHILD_OF*0..]-(scope)
  UNWIND $environments AS environment
  MATCH (partition:Partition {commons: environment + '/' + scope.id})
  MATCH (item:Knowledge {partition: partition.id})
  WHERE item.revision > 0
  MATCH (item)<-[:VERSION_OF]-(node {author: $id})
  RETURN node
  UNION
  MATCH (node:Run {user: $id}) USING INDEX SEEK node:Run(user)
  RETURN node
  UNION
  MATCH (node:Run {recorder: $id}) USING INDEX SEEK node:Run(recorder)
  RETURN node
  UNION
  MATCH (node:Review {reviewer: $id}) USING INDEX SEEK node:Review(reviewer)
  RETURN node
  UNION
  MATCH (node:Review {actingFor: $id}) USING INDEX SEEK node:Review(actingFor)
  RETURN node
  UNION
  MATCH (node:Proposal {owner: $id})
  WHERE node.environment > '' AND node.status > '' AND node.id > ''
  RETURN node
  UNION
  MATCH (:Invocation {user: $id})<-[:ASKED_BY*0..1]-(node) RETURN node
  UNION
  MATCH (node:Decision {decider: $id}) USING INDEX SEEK node:Decision(decider)
  RETURN node
  UNION
  MATCH (node:Decision {decidedFor: $id}) USING INDEX SEEK node:Decision(decidedFor)
  RETURN node
}
WITH node WHERE node.id > $after
RETURN [node.id, elementId(node)] AS row
ORDER BY node.id
LIMIT $limit
