CYPHER 5
// An entry that the log would show, though it is neither in the chain nor waiting to join it.
MATCH (chain:AuditChain {id: $id})
MATCH (entry:AuditEntry {organization: $id})
WHERE entry.id > ''
  AND NOT coalesce(entry.unsealed = $id, 1 <= entry.position <= chain.position, false)
RETURN true AS row
LIMIT 1
