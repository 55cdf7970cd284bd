CYPHER 5
MATCH (chain:AuditChain {id: $id})
SET chain.position = $seals[-1].position, chain.hash = $seals[-1].hash
WITH chain
UNWIND $seals AS seal
MATCH (entry:AuditEntry {unsealed: $id, id: seal.id})
SET entry += seal
REMOVE entry.unsealed
