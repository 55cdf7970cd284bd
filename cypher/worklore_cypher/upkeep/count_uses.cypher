CYPHER 5
// Use is no part of what recall serves, so it takes no partition's lock and advances no revision.
// An item that was forgotten while we waited for it is a tombstone by now, and has no status.
UNWIND $uses AS use
MATCH (item:Knowledge {id: use.id})
SET item.lock = true
REMOVE item.lock
WITH item, use
WHERE item.status IS NOT NULL
SET item.uses = coalesce(item.uses, 0) + use.count,
    item.lastUsedOn = CASE WHEN item.lastUsedOn > use.day THEN item.lastUsedOn ELSE use.day END
