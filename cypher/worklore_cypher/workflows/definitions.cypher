CYPHER 5
UNWIND $ids AS id
MATCH (version:WorkflowVersion {id: id})
OPTIONAL MATCH (version)-[:DEFINED_BY]->(definition)
RETURN [id, definition.json] AS row
