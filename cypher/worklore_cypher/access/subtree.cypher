CYPHER 5
MATCH (scope)-[:CHILD_OF*0..]->(:Scope {id: $id})
RETURN scope { .*, lineage: [(scope)-[:CHILD_OF*0..]->(above) | above.id] } AS row
