CYPHER 5
// What an import has staged is not part of the graph yet, here and in the other checks.
MATCH (node:ApiKey|Agent)
WHERE COUNT { (node)-[:KEY_OF|BELONGS_TO]->() } <> 1 AND NOT (node)<-[:STAGES]-()
RETURN node.id AS row
LIMIT 20
