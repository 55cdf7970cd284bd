CYPHER 5
UNWIND range($start, $end - 1, 256) AS first
RETURN COLLECT {
  UNWIND range(first, first + 255) AS number
  MATCH (node)-[link]->(other) WHERE id(node) = number AND number < $end
  RETURN [number, id(other), type(link), properties(link)]
} AS row
