CYPHER 5
UNWIND $steps AS wanted
WITH wanted
WHERE EXISTS {
  MATCH (step:Step {workflow: wanted.workflow, key: wanted.key})
  WHERE step.version STARTS WITH coalesce(wanted.version, '')
}
RETURN wanted AS row
