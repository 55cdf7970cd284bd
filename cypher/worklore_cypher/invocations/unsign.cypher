CYPHER 5
MATCH (approval:Approval {decider: $id})
WITH approval LIMIT $limit
REMOVE approval.decider, approval.note
RETURN approval.id AS row
