CYPHER 5
UNWIND $ids AS id
MATCH (item:Knowledge)-[link:EXTRACTED_FROM {fact: id}]->()
USING INDEX link:EXTRACTED_FROM(fact)
WITH DISTINCT id, item
RETURN [id, properties(item)] AS row
