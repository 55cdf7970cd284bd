CYPHER 5
UNWIND $ids AS id
MATCH (item:Knowledge)-[entry:INGESTED_FROM {piece: id}]->()
RETURN entry { .piece, .order, .said, item: properties(item) } AS row
