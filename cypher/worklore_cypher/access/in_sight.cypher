CYPHER 5
// A page of some scopes, and of all that lies beneath some others. The rest is only counted.
CALL () {
  UNWIND $whole AS id
  MATCH (scope)-[:CHILD_OF*0..]->(:Scope {id: id})
  RETURN scope
  UNION
  UNWIND $alone AS id
  MATCH (scope:Scope {id: id})
  RETURN scope
}
WITH count(*) AS total, collect(CASE WHEN scope.id > $after THEN scope END) AS later
RETURN [total, COLLECT {
  UNWIND later AS scope
  WITH scope ORDER BY scope.id LIMIT $limit
  RETURN scope { .*, lineage: [(scope)-[:CHILD_OF*0..]->(above) | above.id] }
}] AS row
