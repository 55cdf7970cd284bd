CYPHER 5
// Once past $most it changes nothing, so a flood does not fill the transaction log either.
MERGE (tally:DenialTally {id: $id})
ON CREATE SET tally.organization = $organization
SET tally.lock = true
REMOVE tally.lock
WITH tally, CASE WHEN tally.hour = $hour THEN tally.count ELSE 0 END AS count
WHERE count <= $most
SET tally.hour = $hour, tally.count = count + 1
RETURN tally.count AS row
