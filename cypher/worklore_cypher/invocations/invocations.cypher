CYPHER 5
UNWIND $ids AS id
MATCH (invocation:Invocation {id: id})
RETURN invocation { .* } AS row
