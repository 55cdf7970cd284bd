CYPHER 5
CALL () {
  MATCH (decision:Decision {decider: $id}) RETURN decision
  UNION
  MATCH (decision:Decision {decidedFor: $id}) RETURN decision
}
WITH decision WHERE decision.note IS NOT NULL
WITH decision LIMIT $limit
REMOVE decision.note
RETURN count(*) AS row
