CYPHER 5
MATCH (signOn:SignOn {organization: $id})
FOREACH (audience IN [(signOn)-[:ACCEPTS]->(audience) | audience] | DETACH DELETE audience)
DETACH DELETE signOn
