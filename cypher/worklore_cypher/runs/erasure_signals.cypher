CYPHER 5
UNWIND $rows AS row
MATCH (run:Run {id: row[0]})
SET run.signals = row[1]
