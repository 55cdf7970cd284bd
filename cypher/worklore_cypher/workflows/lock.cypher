CYPHER 5
MATCH (workflow:Workflow {id: $id})
SET workflow.lock = true
REMOVE workflow.lock
