CYPHER 5
UNWIND $ids AS id
CALL (id) {
  MATCH (:Workflow {id: id})-[:DRAWS_ON*0..]->(reached)
  RETURN DISTINCT reached
}
WITH DISTINCT reached
MATCH (reached)-[link:DRAWS_ON]->(other)
RETURN link { .since, .upTo, heir: reached.id, source: other.id } AS row
