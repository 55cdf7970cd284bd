CYPHER 5
// The partitions of the newest items, the fullest first. Later ids sort later.
MATCH (item:Knowledge)
WHERE item.id > ''
WITH item ORDER BY item.id DESC LIMIT $limit
WITH item.partition AS partition, count(*) AS items
RETURN partition AS row ORDER BY items DESC
