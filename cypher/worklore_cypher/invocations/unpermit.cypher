CYPHER 5
MATCH (permissions:Permissions {agent: $id})
DETACH DELETE permissions
