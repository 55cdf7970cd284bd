CYPHER 5
CYPHER replan=skip
UNWIND $ids AS id
MATCH (item:Knowledge)-[entry:INGESTED_FROM {piece: id}]->()
USING INDEX entry:INGESTED_FROM(piece)
RETURN entry { .piece, .order, .said, item: properties(item) } AS row
