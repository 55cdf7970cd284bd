CYPHER 5
MATCH (run:Run {id: $review.run})
OPTIONAL MATCH (earlier:Review {id: $supersedes})
SET earlier.superseded = true,
    run.verdict = $verdict,
    run.signals = $signals
CREATE (review:Review)-[:OF]->(run)
SET review = $review
