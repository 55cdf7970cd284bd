CYPHER 5
UNWIND $ids AS id
MATCH (item:Knowledge)-[:EXTRACTED_FROM {fact: id}]->()
WITH DISTINCT id, item
RETURN [id, properties(item)] AS row
