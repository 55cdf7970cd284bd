CYPHER 5
// For each item whose present text is that of one of the versions: the number of the version that
// brought this text, and what each reviewer has made of it since.
UNWIND $ids AS id
MATCH (served:KnowledgeVersion {id: id})-[:VERSION_OF]->(item)
WITH item, max(served.number) AS served
CALL (item) {
  MATCH (other)-[:VERSION_OF]->(item)
  WHERE other.text <> item.text
  RETURN coalesce(max(other.number), 0) + 1 AS since
}
WITH item, served, since
WHERE served >= since
RETURN item { .id, .partition, since: since, voices: [
  (reviewer)-[voice:JUDGED {since: since}]->(item) |
  voice { .supporting, .contrary, reviewer: reviewer.id }
]} AS row
