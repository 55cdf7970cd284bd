CYPHER 5
UNWIND $ids AS id
MATCH (:Scope {id: id})-[:HAD_POLICY]->(version)
RETURN version { .*, scope: id } AS row
