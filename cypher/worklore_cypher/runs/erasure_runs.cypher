CYPHER 5
CALL () {
  MATCH (run:Run {user: $id}) RETURN run
  UNION ALL
  MATCH (run:Run {recorder: $id}) RETURN run
}
RETURN run.id AS row
LIMIT $limit
