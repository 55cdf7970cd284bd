CYPHER 5
// Two cuts make a passage, and four bytes a dimension.
MATCH (version:KnowledgeVersion)
WHERE NOT coalesce(0 < size(version.vectors) = size(version.cuts) * 2 * $dimensions, false)
RETURN version.id AS row
LIMIT 20
