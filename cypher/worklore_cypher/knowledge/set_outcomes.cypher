CYPHER 5
// An item is stamped only if its outcome moved, so that repetition makes no index reload it.
UNWIND $rows AS row
MATCH (item:Knowledge {id: row.id})
MATCH (reviewer:Actor {id: row.voice.reviewer})
MERGE (reviewer)-[voice:JUDGED]->(item)
SET voice = {since: row.since, supporting: row.voice.supporting, contrary: row.voice.contrary}
WITH item, row
WHERE item.outcome <> row.outcome
SET item.outcome = row.outcome, item.revision = row.revision
