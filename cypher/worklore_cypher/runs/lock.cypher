CYPHER 5
// Takes the run's lock, then reads the review that stands for each of its reviewers.
MATCH (run:Run {id: $id})
SET run.lock = true
REMOVE run.lock
WITH run
RETURN COLLECT {
  MATCH (run)<-[:OF]-(review)
  WHERE NOT review.superseded
  RETURN review { .* }
} AS row
