CYPHER 5
UNWIND $ids AS slot
MATCH (run:Run {slot: slot})
RETURN run { .* } AS row
