CYPHER 5
UNWIND $ids AS id
MATCH (review:Review {id: id})
RETURN review { .* } AS row
