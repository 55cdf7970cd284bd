CYPHER 5
UNWIND $ids AS id
OPTIONAL MATCH (actor:Actor {id: id})
OPTIONAL MATCH (scope:Scope {id: id})
WITH id, coalesce(actor, scope) AS subject
MATCH (subject)-[:DESCRIBED_AS]->(description)
RETURN [id, description.text] AS row
