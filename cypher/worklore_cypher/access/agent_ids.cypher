CYPHER 5
MATCH (agent:Agent {organization: $id})
RETURN agent.id AS row
