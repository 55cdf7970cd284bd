CYPHER 5
UNWIND $targets AS target
MATCH (:Workflow {id: target.workflow})<-[link:APPLIES_TO]-(item:Knowledge)
WHERE link.step IS NULL AND target.itself OR link.step IN target.steps
RETURN item { .* } AS row
