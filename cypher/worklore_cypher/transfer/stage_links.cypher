CYPHER 5
UNWIND $rows AS row
MATCH ()-[:STAGES {import: $id, number: row.source}]->(source)
CALL (row) {
  MATCH ()-[:STAGES {import: $id, number: row.target}]->(target) RETURN target
  UNION ALL
  MATCH (target:Knowledge {id: row.outside}) RETURN target
  UNION ALL
  MATCH (target:KnowledgeVersion {id: row.outside}) RETURN target
}
CREATE (source)-[link:$(row.type)]->(target)
SET link = row.properties
RETURN count(*) AS row
