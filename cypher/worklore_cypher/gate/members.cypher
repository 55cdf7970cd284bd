CYPHER 5
// Everybody with a role or a home at, beneath or above the scope, short of the platform.
MATCH (scope:Scope {id: $id})
UNWIND [(scope)<-[:CHILD_OF*0..]-(below) | below] + [(scope)-[:CHILD_OF*]->(above) | above] AS site
MATCH (actor)-[:HAS_ROLE|BELONGS_TO]->(site)
WHERE actor.organization = scope.organization
RETURN DISTINCT actor.id AS row
