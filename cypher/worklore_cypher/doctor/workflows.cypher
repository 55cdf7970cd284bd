CYPHER 5
CALL () {
  MATCH (workflow:Workflow)
  WHERE NOT EXISTS { (:WorkflowVersion {id: workflow.head})-[:VERSION_OF]->(workflow) }
  RETURN workflow AS node
  UNION
  MATCH (version:WorkflowVersion)
  WHERE COUNT { (version)-[:DERIVED_FROM]->() } > 2
  RETURN version AS node
  UNION
  // Later ids sort later, so every cycle has a step that leads to no earlier one.
  MATCH (version:WorkflowVersion)-[:DERIVED_FROM]->(parent)
  WHERE parent.id >= version.id
    AND (parent = version OR EXISTS { MATCH ANY (parent)-[:DERIVED_FROM]->+(version) })
  RETURN version AS node
}
WITH node
WHERE NOT (node)<-[:STAGES]-()
RETURN node.id AS row
LIMIT 20
