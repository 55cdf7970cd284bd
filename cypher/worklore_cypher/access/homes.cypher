CYPHER 5
// An organization's agents, each with the lineage of its home.
MATCH (agent:Agent {organization: $id})-[:BELONGS_TO]->(home)
RETURN [agent.id, [(home)-[:CHILD_OF*0..]->(above) | above.id]] AS row
