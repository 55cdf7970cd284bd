CYPHER 5
MATCH (proposal:Proposal {fingerprint: $id})
WHERE proposal.status = 'OPEN'
RETURN proposal.id AS row
