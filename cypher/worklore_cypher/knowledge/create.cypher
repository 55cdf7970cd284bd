CYPHER 5
// Gives each new item its node and its place. knowledge/save then gives it content.
UNWIND $items AS row
MATCH (scope:Scope {id: row.scope})
OPTIONAL MATCH (actor:Actor {id: row.actor})
OPTIONAL MATCH (workflow:Workflow {id: row.workflow})
WITH row, scope, actor, workflow
WHERE (row.actor IS NULL OR actor IS NOT NULL) AND (row.workflow IS NULL OR workflow IS NOT NULL)
CREATE (item:Knowledge:$(row.label) {id: row.id, environment: row.environment, about: row.about})
CREATE (item)-[:IN_SCOPE]->(scope)
FOREACH (_ IN CASE WHEN actor IS NULL THEN [] ELSE [1] END | CREATE (item)-[:ABOUT]->(actor))
FOREACH (_ IN CASE WHEN workflow IS NULL THEN [] ELSE [1] END |
  CREATE (item)-[:APPLIES_TO {step: row.step}]->(workflow))
RETURN row.id AS row
