CYPHER 5
MATCH (pause:Pause {organization: $organization})
WHERE pause.id = $id OR pause.until < $until
DELETE pause
