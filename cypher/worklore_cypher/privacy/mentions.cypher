CYPHER 5
MATCH (:Erasure {id: $id})-[:MENTIONED_IN]->(item:Knowledge)
RETURN [item.id, item.partition] AS row
