CYPHER 5
// statusChanges alternates between the times of retiring and of restoring.
UNWIND $stamps AS stamp
MATCH (item:Knowledge {id: stamp.id})
SET item.status = $status,
    item.retiredReason = $reason,
    item.revision = stamp.revision,
    item.statusChanges = coalesce(item.statusChanges, []) + $now
RETURN item { .* } AS row
