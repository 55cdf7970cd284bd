CYPHER 5
UNWIND $ids AS id
MATCH (:Run {id: id})<-[:TRACE_OF]-(trace)
RETURN [id, trace { .* }] AS row
