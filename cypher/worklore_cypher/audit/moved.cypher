CYPHER 5
UNWIND $heads AS head
MATCH (chain:AuditChain {id: head[0]})
WHERE chain.position <> head[1]
   OR EXISTS { MATCH (entry:AuditEntry {unsealed: head[0]}) WHERE entry.id > '' }
RETURN chain.id AS row
