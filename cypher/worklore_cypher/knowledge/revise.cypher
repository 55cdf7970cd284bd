CYPHER 5
UNWIND $rows AS row
MATCH (item:Knowledge {id: row.item.id})
OPTIONAL MATCH (same:KnowledgeVersion {id: row.sameTextAs})
// New text answers a flag, and other changes do not.
SET item.flag = CASE WHEN item.text = row.item.text THEN item.flag END
SET item += row.item, item.slot = row.slot, item.revision = row.revision
CREATE (version:KnowledgeVersion)-[:VERSION_OF]->(item)
SET version = row.version,
    version.cuts = coalesce(row.cuts, same.cuts),
    version.vectors = coalesce(row.vectors, same.vectors)
