CYPHER 5
MATCH (claim:Import)
WHERE claim.state IN ['PUBLISHED', 'ABANDONED']
RETURN claim.id AS row
