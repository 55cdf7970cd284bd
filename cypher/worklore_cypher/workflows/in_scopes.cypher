CYPHER 5
UNWIND $scopes AS scope
MATCH (workflow:Workflow {scope: scope, environment: $environment})
RETURN { id: workflow.id, scope: scope, archived: workflow.archivedAt IS NOT NULL } AS row
