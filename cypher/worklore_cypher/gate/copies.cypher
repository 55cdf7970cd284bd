CYPHER 5
MATCH (:Knowledge {id: $id})<-[:PROMOTED_FROM]-(copy)
RETURN copy { .* } AS row
