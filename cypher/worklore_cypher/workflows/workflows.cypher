CYPHER 5
// A head that its commit has yet to show fails the row's check, and the read is made again.
UNWIND $ids AS id
MATCH (workflow:Workflow {id: id})-[:IN_SCOPE]->(scope)
OPTIONAL MATCH (head:WorkflowVersion {id: workflow.head})
RETURN workflow {
  .*,
  head: properties(head),
  scope: scope { .*, lineage: [(scope)-[:CHILD_OF*0..]->(above) | above.id] }
} AS row
