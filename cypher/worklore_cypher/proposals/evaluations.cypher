CYPHER 5
UNWIND $ids AS id
MATCH (evaluation)-[:EVALUATES]->(:Proposal {id: id})
RETURN properties(evaluation) AS row ORDER BY evaluation.id
