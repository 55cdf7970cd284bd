CYPHER 5
UNWIND $partitions AS partition
MATCH (item:Knowledge {partition: partition})
WHERE item.revision > 0 AND item.session = $session
RETURN item { .* } AS row
