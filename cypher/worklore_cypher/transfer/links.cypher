CYPHER 5
// Both ways, since a part may point at its whole. A link is described by the node that it leaves.
UNWIND $ids AS id
MATCH (node) WHERE elementId(node) = id
MATCH (node)-[link:!STAGES]-(other)
RETURN CASE WHEN startNode(link) = node
  THEN [elementId(other), id, elementId(link), type(link), properties(link)]
  ELSE [elementId(other)] END AS row
