CYPHER 5
MATCH (node)
RETURN coalesce(max(id(node)) + 1, 0) AS row
