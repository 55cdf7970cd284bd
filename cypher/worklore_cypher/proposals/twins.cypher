CYPHER 5
UNWIND $ids AS id
MATCH (proposal:Proposal {fingerprint: id})
WHERE proposal.status = 'OPEN'
RETURN proposal.id AS row
