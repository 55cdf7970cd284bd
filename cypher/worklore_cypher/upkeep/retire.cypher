CYPHER 5
UNWIND $rows AS row
MATCH (item:Knowledge {id: row.id})
SET item.status = 'RETIRED',
    item.retiredReason = row.reason,
    item.revision = $revision,
    item.statusChanges = coalesce(item.statusChanges, []) + $now
