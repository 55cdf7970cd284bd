CYPHER 5
UNWIND $ids AS id
MATCH (run:Run {id: id})
RETURN [id, COUNT { (run)<-[:OF]-() }, COLLECT {
  MATCH (run)<-[:OF]-(review)
  WHERE review.id < $before
  RETURN review { .* }
  ORDER BY review.id DESC
  LIMIT $limit
}] AS row
