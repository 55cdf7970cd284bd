CYPHER 5
UNWIND $ids AS id
MATCH (:WorkflowVersion {id: id})-[link:DERIVED_FROM]->(parent)
RETURN [id, link { .*, parent: parent.id }] AS row
