CYPHER 5
// The last part of a partition's id is its owner.
MATCH (item:Guideline)
WHERE NOT item.partition ENDS WITH '/' OR coalesce(item.session, item.runKey, item.document) IS NOT NULL
RETURN item.id AS row
LIMIT 20
