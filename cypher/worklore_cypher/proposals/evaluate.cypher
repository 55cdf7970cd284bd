CYPHER 5
MATCH (proposal:Proposal {id: $evaluation.proposal})
CREATE (evaluation:Evaluation)-[:EVALUATES]->(proposal)
SET evaluation = $evaluation
