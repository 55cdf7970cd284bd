CYPHER 5
UNWIND $rows AS row
CREATE (node:$(row[1]))
SET node = row[2]
RETURN collect([row[0], id(node)]) AS row
