CYPHER 5
// DRAWS_ON repeats each DERIVED_FROM that leaves its workflow, so that inheritance costs what the
// forks and merges cost, however many versions lie between them.
MATCH (workflow:Workflow {id: $version.workflow})
CREATE (version:WorkflowVersion)-[:VERSION_OF]->(workflow)
CREATE (version)-[:DEFINED_BY]->(:Definition {json: $jsonText, signature: $signature})
SET version = $version, workflow.head = $version.id, workflow.name = $name
WITH workflow, version
UNWIND $derivations AS derivation
MATCH (parent:WorkflowVersion {id: derivation.parent})-[:VERSION_OF]->(source)
USING INDEX SEEK parent:WorkflowVersion(id)
CREATE (version)-[link:DERIVED_FROM]->(parent)
SET link = derivation { .added, .removed, .changed }
WITH workflow, version, parent, source
WHERE source <> workflow
CREATE (workflow)-[:DRAWS_ON {since: version.number, upTo: parent.number}]->(source)
