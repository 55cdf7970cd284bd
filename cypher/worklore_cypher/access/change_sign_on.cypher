CYPHER 5
MATCH (signOn:SignOn {organization: $id})
SET signOn += $changes
