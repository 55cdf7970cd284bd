CYPHER 5
UNWIND $ids AS id
MATCH (version:WorkflowVersion {id: id})
WITH version.scope AS home, collect(properties(version)) AS versions
MATCH (scope:Scope {id: home})
RETURN {
  scope: scope { .*, lineage: [(scope)-[:CHILD_OF*0..]->(above) | above.id] },
  versions: versions
} AS row
