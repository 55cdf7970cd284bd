CYPHER 5
UNWIND $scopes AS scope
MATCH (partition:Partition {commons: $environment + '/' + scope})
RETURN [partition.id, partition.revision] AS row
UNION
UNWIND $scopes AS scope
UNWIND $holders AS holder
MATCH (partition:Partition {address: $environment + '/' + scope + '/' + holder})
RETURN [partition.id, partition.revision] AS row
