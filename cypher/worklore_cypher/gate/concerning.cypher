CYPHER 5
UNWIND $reviews AS id
MATCH (:Review {id: id})<-[:CITES]-(proposal)
RETURN proposal.id AS row
UNION
UNWIND $items AS id
MATCH (:Knowledge {id: id})<-[:PROMOTES]-(proposal)
RETURN proposal.id AS row
