CYPHER 5
// Looks through the shared items of some scopes, in every environment.
MATCH (record:Erasure {id: $id})
UNWIND $commons AS commons
MATCH (partition:Partition {commons: commons})
MATCH (item:Knowledge {partition: partition.id})
WHERE item.revision > 0 AND EXISTS {
  MATCH (version)-[:VERSION_OF]->(item)
  UNWIND [item.key, version.text, version.metadata, version.source] + version.tags AS said
  WITH said
  WHERE any(word IN $words WHERE toLower(said) CONTAINS word) AND said =~ $pattern
  RETURN said
}
MERGE (record)-[:MENTIONED_IN]->(item)
