CYPHER 5
// The deepest first, so that the rest can still be found. One that a late write has just put
// something in waits for the next step.
MATCH walk = (:Scope {id: $id})<-[:CHILD_OF*0..]-(scope)
WITH scope ORDER BY length(walk) DESC LIMIT $limit
SET scope.lock = true
REMOVE scope.lock
WITH collect(scope) AS scopes
WHERE none(scope IN scopes WHERE EXISTS { (scope)<-[:IN_SCOPE]-() })
UNWIND scopes AS scope
FOREACH (part IN [(scope)-[:HAD_POLICY|DESCRIBED_AS]->(part) | part] | DETACH DELETE part)
DETACH DELETE scope
RETURN count(*) AS row
