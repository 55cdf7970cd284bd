CYPHER 5
// Gives approved items the links that a new item gets when it is created.
UNWIND $rows AS row
MATCH (item:Knowledge {id: row.item.id})
OPTIONAL MATCH (actor:Actor {id: row.site[3]})
OPTIONAL MATCH (workflow:Workflow {id: row.item.workflow})
WITH row, item, actor, workflow
WHERE (row.site[3] IS NULL OR actor IS NOT NULL)
  AND (row.item.workflow IS NULL OR workflow IS NOT NULL)
FOREACH (_ IN CASE WHEN actor IS NULL THEN [] ELSE [1] END | CREATE (item)-[:ABOUT]->(actor))
FOREACH (_ IN CASE WHEN workflow IS NULL THEN [] ELSE [1] END |
  CREATE (item)-[:APPLIES_TO {step: item.step}]->(workflow))
// Returns a row if something that an item refers to is gone.
WITH count(*) AS row
WHERE row < size($rows)
RETURN row
