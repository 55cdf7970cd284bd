CYPHER 5
// Returns the state that it replaces. A state is large, so it has a node of its own.
MATCH (invocation:Invocation {id: $id})
OPTIONAL MATCH (old:SavedState)-[:STATE_OF]->(invocation)
WITH invocation, old, old.state AS state
DETACH DELETE old
FOREACH (_ IN CASE WHEN $state IS NULL THEN [] ELSE [1] END |
  CREATE (:SavedState {state: $state})-[:STATE_OF]->(invocation))
WITH state WHERE state IS NOT NULL
RETURN state AS row
