CYPHER 5
// statusChanges alternates between the times of retiring and of restoring.
MATCH (item:Knowledge {id: $id})
SET item.status = $status,
    item.retiredReason = $reason,
    item.revision = $revision,
    item.statusChanges = coalesce(item.statusChanges, []) + $now
RETURN item { .* } AS row
