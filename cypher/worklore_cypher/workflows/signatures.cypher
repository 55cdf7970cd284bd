CYPHER 5
UNWIND $ids AS id
MATCH (workflow:Workflow {id: id})
OPTIONAL MATCH (:WorkflowVersion {id: workflow.head})-[:DEFINED_BY]->(definition)
RETURN [id, definition.signature] AS row
