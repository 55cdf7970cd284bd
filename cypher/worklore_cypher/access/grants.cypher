CYPHER 5
UNWIND $ids AS id
MATCH (actor)-[grant:HAS_ROLE]->(:Scope {id: id})
RETURN {actor: actor.id, scope: id, role: grant.role} AS row
