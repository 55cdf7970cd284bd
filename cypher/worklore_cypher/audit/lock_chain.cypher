CYPHER 5
MERGE (chain:AuditChain {id: $id})
ON CREATE SET chain.position = 0, chain.hash = '', chain.secret = randomUUID()
SET chain.lock = true
REMOVE chain.lock
RETURN chain { .* } AS row
