CYPHER 5
MATCH (agent:Actor {id: $id})
MERGE (permissions:Permissions {agent: $id})
SET permissions.settings = $settings
MERGE (agent)-[:WORKS_UNDER]->(permissions)
