CYPHER 5
// What is left of partitions whose items are gone. A partition goes last, since it leads to the rest.
UNWIND $partitions AS id
CALL (id) {
  MATCH (node:Tombstone {partition: id}) WHERE node.revision > 0 RETURN node, 0 AS turn
  UNION ALL
  MATCH (node:Source {partition: id}) RETURN node, 0 AS turn
  UNION ALL
  MATCH (node:Partition {id: id}) RETURN node, 1 AS turn
}
WITH node, turn ORDER BY turn LIMIT $limit
FOREACH (thread IN [(thread)-[:ENDS_WITH]->(node) | thread] | DETACH DELETE thread)
DETACH DELETE node
RETURN count(*) AS row
