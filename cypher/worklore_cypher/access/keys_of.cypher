CYPHER 5
UNWIND $ids AS id
MATCH (key)-[:KEY_OF]->(:Actor {id: id})
RETURN key { .* } AS row
