CYPHER 5
// What an organization owns without a relationship from its tree. All else is reached from these.
CALL () {
  UNWIND $scopes AS id
  MATCH (node:Scope {id: id}) RETURN node
  UNION ALL
  MATCH (node:Actor {organization: $id}) WHERE node.handle IS NOT NULL RETURN node
  UNION ALL
  UNWIND $prefixes AS prefix
  MATCH (partition:Partition) WHERE partition.id STARTS WITH prefix
  CALL (partition) {
    RETURN partition AS node
    UNION ALL
    MATCH (node:Tombstone {partition: partition.id}) WHERE node.revision IS NOT NULL RETURN node
  }
  RETURN node
  UNION ALL
  MATCH (node:AuditEntry {organization: $id}) WHERE node.position <= $through RETURN node
}
RETURN elementId(node) AS row
