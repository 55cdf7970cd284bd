CYPHER 5
UNWIND $ids AS id
MATCH (node) WHERE elementId(node) = id
RETURN {
  element: id,
  labels: labels(node),
  properties: properties(node),
  partition: coalesce(
    node.partition,
    CASE WHEN node:KnowledgeVersion THEN head([(node)-[:VERSION_OF]->(item) | item.partition]) END
  )
} AS row
