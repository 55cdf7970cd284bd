CYPHER 5
MATCH (proposal:Proposal {id: $decision.proposal})
CREATE (decision:Decision)-[:DECIDES]->(proposal)
SET decision = $decision
WITH decision
MATCH (decider:Actor {id: decision.decider})
CREATE (decision)-[:DECIDED_BY]->(decider)
