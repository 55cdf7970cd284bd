CYPHER 5
UNWIND $scopes AS scope
MATCH (workflow:Workflow {scope: scope, environment: $environment})
RETURN workflow { .id, .scope, .head, archived: workflow.archivedAt IS NOT NULL } AS row
