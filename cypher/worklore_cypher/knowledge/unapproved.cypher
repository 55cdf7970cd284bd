CYPHER 5
UNWIND $partitions AS partition
MATCH (item:Knowledge {partition: partition})
USING INDEX item:Knowledge(partition, awaits)
WHERE item.awaits IS NOT NULL
RETURN item { .* } AS row
