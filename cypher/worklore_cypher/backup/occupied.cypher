CYPHER 5
// Whether the database holds anything besides what its migrations made.
MATCH (node:!(Migration|Store))
RETURN true AS row
LIMIT 1
