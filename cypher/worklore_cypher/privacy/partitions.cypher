CYPHER 5
// Some partitions of an organization's scopes, past and present. Ids are all of one length.
CALL () {
  MATCH (:Scope {id: $id})<-[:CHILD_OF*0..]-(scope) RETURN scope
  UNION ALL
  MATCH (scope:FormerScope {organization: $id}) RETURN scope
}
UNWIND $environments AS environment
WITH environment + '/' + scope.id + '/' AS start
MATCH (partition:Partition)
WHERE partition.id STARTS WITH start
RETURN partition.id AS row
LIMIT $limit
