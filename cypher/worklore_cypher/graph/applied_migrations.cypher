CYPHER 5
MATCH (migration:Migration)
RETURN migration.name AS row
