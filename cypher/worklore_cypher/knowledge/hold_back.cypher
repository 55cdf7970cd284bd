CYPHER 5
// A pending item has no version, so no index holds it and no past shows it.
UNWIND $rows AS row
MATCH (scope:Scope {id: row.site[1]})
CREATE (item:Knowledge:$(row.label))-[:IN_SCOPE]->(scope)
WITH row, row.item AS content, item
SET item = content { .*, revision: row.revision, environment: row.site[0], about: row.site[2] }
