CYPHER 5
OPTIONAL MATCH (chain:AuditChain {id: $id})
DELETE chain
WITH count(*) AS chains
MATCH (tally:DenialTally {organization: $id})
DELETE tally
