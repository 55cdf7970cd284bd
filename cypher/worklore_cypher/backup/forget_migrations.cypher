CYPHER 5
UNWIND $ids AS name
MATCH (migration:Migration {name: name})
DELETE migration
