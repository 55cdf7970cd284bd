CYPHER 5
// If a run already holds one of these slots, the slot's constraint stops the transaction.
UNWIND $rows AS row
MATCH (scope:Scope {id: row.run.scope})
CREATE (trace:Trace)-[:TRACE_OF]->(run:Run)-[:IN_SCOPE]->(scope)
SET run = row.run, run.signals = row.signals, trace = row.trace
WITH run, row
OPTIONAL MATCH (stage:WorkflowVersion {id: row.run.workflowVersion})
FOREACH (_ IN CASE WHEN stage IS NULL THEN [] ELSE [1] END | CREATE (run)-[:RAN]->(stage))
WITH run, row
UNWIND row.run.used AS id
MATCH (version:KnowledgeVersion {id: id})
// The two ids are indexed, so that lineage reads a version's runs a page at a time.
CREATE (run)-[:USED {version: id, run: row.run.id}]->(version)
