CYPHER 5
CALL () {
  MATCH (item:Knowledge)
  WHERE item.status IN ['ACTIVE', 'RETIRED'] AND NOT EXISTS {
    MATCH (version:KnowledgeVersion {id: item.versionId})-[:VERSION_OF]->(item)
    WHERE version.text = item.text
  }
  RETURN item AS node
  UNION ALL
  MATCH (version:KnowledgeVersion)
  WHERE NOT (version)-[:VERSION_OF]->(:Knowledge)
  RETURN version AS node
}
WITH node
WHERE NOT (node)<-[:STAGES]-()
RETURN node.id AS row
LIMIT 20
