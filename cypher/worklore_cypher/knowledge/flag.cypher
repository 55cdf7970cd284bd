CYPHER 5
// A flag is no part of what recall serves, so it advances no revision. It keeps the source's
// partition, which decides who is told of it even after the source is gone.
UNWIND $ids AS id
MATCH (source:Knowledge {id: id})<-[:PROMOTED_FROM|SUMMARIZES*]-(copy)
SET copy.flag = $flag, copy.flaggedAt = $now, copy.flaggedBy = source.partition
RETURN DISTINCT copy.id AS row
