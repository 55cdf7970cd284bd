CYPHER 5
MATCH (record:Erasure)
WHERE record.recheckAt <= $now
RETURN record { .* } AS row
ORDER BY record.recheckAt
LIMIT 1
