CYPHER 5
MATCH (version:KnowledgeVersion)
WHERE version.id > $id
RETURN count(*) AS row
