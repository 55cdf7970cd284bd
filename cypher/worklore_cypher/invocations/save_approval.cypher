CYPHER 5
MATCH (invocation:Invocation {id: $approval.invocation})
MERGE (approval:Approval {id: $approval.id})
SET approval = $approval
MERGE (approval)-[:ASKED_BY]->(invocation)
