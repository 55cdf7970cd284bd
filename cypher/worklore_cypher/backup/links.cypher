CYPHER 5
UNWIND range($start, $end - 1, 256) AS first
RETURN COLLECT {
  UNWIND range(first, first + 255) AS number
  MATCH (node) WHERE id(node) = number AND number < $end
  // Apart, or a plan made on a small graph would read every relationship for each number.
  CALL (node) { MATCH (node)-[link]->(other) RETURN link, other }
  RETURN [number, id(other), type(link), properties(link)]
} AS row
