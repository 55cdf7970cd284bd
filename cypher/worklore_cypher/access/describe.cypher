CYPHER 5
OPTIONAL MATCH (actor:Actor {id: $id})
OPTIONAL MATCH (scope:Scope {id: $id})
WITH coalesce(actor, scope) AS subject
FOREACH (old IN [(subject)-[:DESCRIBED_AS]->(old) | old] | DETACH DELETE old)
WITH subject WHERE $text <> ''
CREATE (subject)-[:DESCRIBED_AS]->(:Description {text: $text})
