CYPHER 5
// workflows/older, the other way.
UNWIND $ids AS id
CALL (id) {
  MATCH (:WorkflowVersion {id: id})<-[:DERIVED_FROM*0..]-(version)
  RETURN DISTINCT version LIMIT $limit
}
WITH DISTINCT version
WITH version, [(version)<-[:DERIVED_FROM]-(child) | child.id] AS children
WITH version.scope AS home, collect(properties(version)) AS versions,
     collect([version.id, children]) AS children
MATCH (scope:Scope {id: home})
RETURN {
  scope: scope { .*, lineage: [(scope)-[:CHILD_OF*0..]->(above) | above.id] },
  versions: versions,
  children: children
} AS row
