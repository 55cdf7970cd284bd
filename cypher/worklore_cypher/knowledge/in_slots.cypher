CYPHER 5
CYPHER replan=skip
UNWIND $slots AS slot
MATCH (item:Knowledge {slot: slot})
WHERE item.status = 'ACTIVE' AND coalesce(item.expiresAt > $now, true)
RETURN item { .* } AS row
