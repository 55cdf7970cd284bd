CYPHER 5
MATCH (agent:Actor {id: $id}), (home:Scope {id: $home})
OPTIONAL MATCH (agent)-[old:BELONGS_TO]->()
DELETE old
CREATE (agent)-[:BELONGS_TO]->(home)
