CYPHER 5
// The reviews that still stand around a proposal: those it cites, the others of the same runs,
// those that its item was founded on, and the latest of runs that were served the item's text.
OPTIONAL MATCH (item:Knowledge {id: $item})
WITH item, COLLECT {
  UNWIND $reviews AS id
  MATCH (review:Review {id: id})
  WHERE NOT review.superseded
  RETURN review
} AS cited
WITH cited, COLLECT {
  UNWIND cited AS review
  MATCH (review)-[:OF]->()<-[:OF]-(other)
  WHERE NOT other.superseded
  RETURN DISTINCT other
} AS beside, COLLECT {
  MATCH (item)<-[:PRODUCED]-()-[:CITES]->(review)
  WHERE NOT review.superseded
  RETURN DISTINCT review
} AS founding, COLLECT {
  MATCH (item)<-[:VERSION_OF]-(version)<-[:USED]-()<-[:OF]-(review)
  WHERE version.text = item.text AND NOT review.superseded
  RETURN DISTINCT review ORDER BY review.id DESC LIMIT $limit
} AS ofUses
WITH [reviews IN [cited, beside, founding, ofUses] |
  [review IN reviews | review { .*, correction: null, note: null }]
] AS found
RETURN {cited: found[0], beside: found[1], founding: found[2], ofUses: found[3]} AS row
