CYPHER 5
UNWIND $ids AS id
MATCH (item:Knowledge {id: id})
OPTIONAL MATCH (cursor:KnowledgeVersion {id: $below})-[:VERSION_OF]->(item)
CALL (item, cursor) {
  MATCH (version)-[:VERSION_OF]->(item)
  WHERE $below = '' OR version.number < cursor.number
  RETURN version ORDER BY version.number DESC LIMIT $limit
}
RETURN version { .*, vectors: null, knowledge: item.id } AS row
