CYPHER 5
MATCH (claim:Import {id: $id})
UNWIND $rows AS row
CREATE (claim)-[:STAGES {import: $id, number: row.number}]->(node:$(row.labels))
SET node = row.properties
