CYPHER 5
// The nodes with these numbers, each with a stamp if it is of a kind that never changes. Neo4j
// gives a deleted node's number to a new one, which the stamp tells apart.
UNWIND range($start, $end - 1) AS number
MATCH (node:!Migration) WHERE id(node) = number
RETURN collect([number, CASE
  WHEN node:KnowledgeVersion THEN node.id
  WHEN node:AuditEntry THEN node.hash
  WHEN node:Trace THEN head([(node)-[:TRACE_OF]->(run) | run.id])
  WHEN node:Definition THEN head([(version)-[:DEFINED_BY]->(node) | version.id])
END]) AS row
