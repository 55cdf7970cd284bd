CYPHER 5
UNWIND $ids AS id
MATCH (version:KnowledgeVersion {id: id})-[:VERSION_OF]->(item)
RETURN version { .*, vectors: null, knowledge: item.id } AS row
