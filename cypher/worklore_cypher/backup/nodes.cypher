CYPHER 5
// A few to a row, since the driver spends more on a row than on what it holds.
UNWIND range(0, size($numbers) - 1, 32) AS first
RETURN COLLECT {
  UNWIND $numbers[first..first + 32] AS number
  MATCH (node) WHERE id(node) = number
  RETURN [number, labels(node), properties(node)]
} AS row
