CYPHER 5
UNWIND $ids AS id
MATCH (permissions:Permissions {agent: id})
RETURN [id, permissions.settings] AS row
