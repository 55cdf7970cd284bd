CYPHER 5
// What the platform took outlives the organization whose proposal it was.
MATCH (item:Learning {status: 'ACTIVE'})
WHERE NOT item.partition CONTAINS $platform AND NOT (item)<-[:PRODUCED|STAGES]-()
RETURN item.id AS row
LIMIT 20
