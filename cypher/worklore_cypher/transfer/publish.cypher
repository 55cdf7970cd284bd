CYPHER 5
UNWIND $rows AS row
MATCH ()-[:STAGES {import: $id, number: row.number}]->(node)
SET node:$(row.labels)
REMOVE node:Staged
WITH node
WHERE node:Organization
MATCH (platform:Scope {id: $platform})
CREATE (node)-[:CHILD_OF]->(platform)
