CYPHER 5
UNWIND $ids AS id
MATCH (invocation:Invocation {id: id})
FOREACH (part IN [(part)-[:STATE_OF|ASKED_BY]->(invocation) | part] | DETACH DELETE part)
DETACH DELETE invocation
RETURN id AS row
