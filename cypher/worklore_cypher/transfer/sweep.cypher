CYPHER 5
// Lets go of what was published, and destroys what was not. Scopes, which are staged first and
// have the most relationships, go last.
MATCH (claim:Import {id: $id})
SET claim.lock = true
REMOVE claim.lock
WITH claim
CALL (claim) {
  MATCH ()-[staged:STAGES {import: $id}]->(node)
  WHERE staged.number >= 0
  WITH claim, staged, node
  ORDER BY staged.import DESC, staged.number DESC
  LIMIT $limit
  DELETE staged
  FOREACH (_ IN CASE WHEN claim.state = 'ABANDONED' THEN [1] ELSE [] END | DETACH DELETE node)
  RETURN count(*) AS swept
}
FOREACH (_ IN CASE WHEN swept = 0 THEN [1] ELSE [] END | DELETE claim)
RETURN swept AS row
