CYPHER 5
UNWIND $ids AS id
MATCH (approval:Approval {id: id})
RETURN approval { .* } AS row
