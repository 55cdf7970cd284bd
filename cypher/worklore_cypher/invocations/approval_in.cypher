CYPHER 5
MATCH (approval:Approval {slot: $slot})
RETURN approval { .* } AS row
