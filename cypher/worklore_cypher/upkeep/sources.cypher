CYPHER 5
UNWIND $ids AS id
MATCH (:Knowledge {id: id})-[:SUMMARIZES]->(source)
WITH id, source ORDER BY source.id
WITH id, collect(source.id) AS sources
RETURN [id, sources] AS row
