CYPHER 5
MATCH (workflow:Workflow {id: $id})
SET workflow.name = $name, workflow.archivedAt = $archivedAt
