CYPHER 5
// A workflow's versions are numbered without gaps, so a page is a run of numbers.
UNWIND $ids AS id
MATCH (workflow:Workflow {id: id})
MATCH (head:WorkflowVersion {id: workflow.head})
OPTIONAL MATCH (cursor:WorkflowVersion {id: $below})
WITH id, CASE WHEN $below = '' THEN head.number
              WHEN cursor.workflow = id THEN cursor.number - 1
              ELSE 0 END AS top
UNWIND range(top, top - $limit + 1, -1) AS number
MATCH (version:WorkflowVersion {workflow: id, number: number})
RETURN properties(version) AS row
