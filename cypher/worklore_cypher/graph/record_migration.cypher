CYPHER 5
MERGE (migration:Migration {name: $name})
ON CREATE SET migration.appliedAt = $now
