CYPHER 5
// What an organization owns without a relationship from its tree. All else is reached from these.
CALL () {
  MATCH (:Scope {id: $id})<-[:CHILD_OF*0..]-(node) RETURN node
  UNION ALL
  MATCH (node:Actor {organization: $id}) WHERE node.handle IS NOT NULL RETURN node
  UNION ALL
  MATCH (node:Erasure {organization: $id}) WHERE node.digest IS NOT NULL RETURN node
  UNION ALL
  MATCH (node:FormerScope {organization: $id}) RETURN node
  UNION ALL
  UNWIND $partitions AS id
  CALL (id) {
    MATCH (node:Partition {id: id}) RETURN node
    UNION ALL
    MATCH (node:Tombstone {partition: id}) WHERE node.revision IS NOT NULL RETURN node
    UNION ALL
    MATCH (node:Source {partition: id}) RETURN node
  }
  RETURN node
  UNION ALL
  MATCH (node:AuditEntry {organization: $id}) WHERE node.position <= $through RETURN node
}
RETURN elementId(node) AS row
