CYPHER 5
MATCH (signOn:SignOn {organization: $id})
RETURN signOn { .*, audiences: COLLECT {
  MATCH (signOn)-[:ACCEPTS]->(audience)
  RETURN audience { .* } ORDER BY audience.position
}} AS row
