CYPHER 5
CYPHER replan=skip
// An item holds its present content, and each version keeps its own with the vectors.
UNWIND $rows AS row
MATCH (scope:Scope {id: row.site[1]})
OPTIONAL MATCH (actor:Actor {id: row.site[3]})
OPTIONAL MATCH (workflow:Workflow {id: row.item.workflow})
WITH row, scope, actor, workflow
WHERE (row.site[3] IS NULL OR actor IS NOT NULL)
  AND (row.item.workflow IS NULL OR workflow IS NOT NULL)
CREATE (version:KnowledgeVersion)-[:VERSION_OF]->(item:Knowledge:$(row.label))-[:IN_SCOPE]->(scope)
WITH row, row.item AS content, row.version AS first, item, version, actor, workflow
SET item = content {
      .*, slot: row.slot, revision: row.revision, environment: row.site[0], about: row.site[2]
    },
    version = first { .*, cuts: row.cuts, vectors: row.vectors }
FOREACH (_ IN CASE WHEN actor IS NULL THEN [] ELSE [1] END | CREATE (item)-[:ABOUT]->(actor))
FOREACH (_ IN CASE WHEN workflow IS NULL THEN [] ELSE [1] END |
  CREATE (item)-[:APPLIES_TO {step: content.step}]->(workflow))
// Returns a row if something that an item refers to is gone.
WITH count(*) AS row
WHERE row < size($rows)
RETURN row
