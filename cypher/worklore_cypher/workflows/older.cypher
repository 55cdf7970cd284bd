CYPHER 5
// DISTINCT makes this a breadth-first search that visits each version once and stops at the limit.
// Without it, it would follow every path, and paths through merges are exponentially many.
UNWIND $ids AS id
CALL (id) {
  MATCH (:WorkflowVersion {id: id})-[:DERIVED_FROM*0..]->(version)
  RETURN DISTINCT version LIMIT $limit
}
WITH DISTINCT version
WITH version.scope AS home, collect(properties(version)) AS versions
MATCH (scope:Scope {id: home})
RETURN {
  scope: scope { .*, lineage: [(scope)-[:CHILD_OF*0..]->(above) | above.id] },
  versions: versions
} AS row
