CYPHER 5
UNWIND $refs AS ref
OPTIONAL MATCH (byId:Scope {id: ref})
OPTIONAL MATCH (byPath:Scope {path: ref})
WITH coalesce(byId, byPath) AS scope
WHERE scope IS NOT NULL
RETURN scope { .*, lineage: [(scope)-[:CHILD_OF*0..]->(above) | above.id] } AS row
