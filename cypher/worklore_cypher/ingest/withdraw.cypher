CYPHER 5
// These turns no longer say what they said. Returns the active facts that rested on them alone.
UNWIND $ids AS id
MATCH (fact:Knowledge)-[link:EXTRACTED_FROM]->(:Knowledge {id: id})
DELETE link
WITH collect(DISTINCT fact) AS facts
UNWIND facts AS fact
WITH fact
WHERE fact.status = 'ACTIVE' AND NOT EXISTS { (fact)-[:EXTRACTED_FROM]->() }
RETURN fact.id AS row
