CYPHER 5
MATCH (version:KnowledgeVersion)
WHERE version.id > $after
WITH version
ORDER BY version.id
LIMIT $limit
RETURN [version.id, version.text] AS row
