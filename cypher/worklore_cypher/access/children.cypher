CYPHER 5
UNWIND $ids AS id
MATCH (parent:Scope {id: id})
WITH parent, [(parent)-[:CHILD_OF*0..]->(above) | above.id] AS lineage
MATCH (scope)-[:CHILD_OF]->(parent)
RETURN scope { .*, lineage: [scope.id] + lineage } AS row
