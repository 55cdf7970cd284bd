CYPHER 5
// The item holds its present content, and each version keeps its own with the vectors.
UNWIND $rows AS row
MATCH (item:Knowledge {id: row.item.id})
OPTIONAL MATCH (same:KnowledgeVersion {id: row.sameTextAs})
WITH item, row, row.item AS new, same
// New text answers a flag, and other changes do not.
SET item.flag = CASE WHEN item.text = new.text THEN item.flag END
SET item += new, item.slot = row.slot, item.revision = row.revision
CREATE (version:KnowledgeVersion)-[:VERSION_OF]->(item)
SET version = new {
  .text, .tokens, .confidence, .pinned, .tags, .metadata, .overrides, .thread, .source,
  .observedAt, .expiresAt, .author, .unreviewed,
  id: new.versionId,
  number: new.version,
  createdAt: new.updatedAt,
  cuts: coalesce(row.cuts, same.cuts),
  vectors: coalesce(row.vectors, same.vectors)
}
