CYPHER 5
// audit/record, which is part of every write, looks for this. It lapses if the export is killed.
MERGE (pause:Pause {id: $id})
SET pause.organization = $organization, pause.until = $until
