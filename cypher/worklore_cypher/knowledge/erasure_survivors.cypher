CYPHER 5
// The newest version of each item that is not among those to be destroyed.
UNWIND $cuts AS cut
MATCH (item:Knowledge {id: cut.id})
CALL (item, cut) {
  MATCH (version)-[:VERSION_OF]->(item)
  WHERE NOT version.id IN cut.versions
  RETURN version ORDER BY version.number DESC LIMIT 1
}
RETURN version { .*, vectors: null, knowledge: item.id } AS row
