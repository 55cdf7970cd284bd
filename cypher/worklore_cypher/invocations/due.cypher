CYPHER 5
MATCH (invocation:Invocation)
WHERE invocation.dueAt <= $now
RETURN invocation.id AS row
LIMIT $limit
