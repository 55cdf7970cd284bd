CYPHER 5
// Returns each run that is concerned, with the corrected fields of the reviews that still stand.
CALL () {
  MATCH (review:Review {reviewer: $id}) RETURN review
  UNION
  MATCH (review:Review {actingFor: $id}) RETURN review
}
WITH review WHERE review.note IS NOT NULL OR review.correction IS NOT NULL
  OR review.correctedFields <> []
WITH review LIMIT $limit
MATCH (review)-[:OF]->(run)
SET run.lock = true, review.correctedFields = []
REMOVE run.lock, review.note, review.correction
WITH run, count(review) AS reviews
RETURN [run { .* }, reviews, COLLECT {
  MATCH (run)<-[:OF]-(other)
  WHERE NOT other.superseded
  UNWIND other.correctedFields AS field
  RETURN DISTINCT field
}] AS row
