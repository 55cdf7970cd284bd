CYPHER 5
CREATE (actor:Actor:$($label))
SET actor = $actor
