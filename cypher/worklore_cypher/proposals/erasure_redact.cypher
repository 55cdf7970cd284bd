CYPHER 5
// What an agent proposed is the organization's, unless it is about that agent.
CALL () {
  MATCH (proposal:Proposal {owner: $id})
  WHERE proposal.environment > '' AND proposal.status > '' AND proposal.id > '' AND $person
  RETURN proposal
  UNION
  MATCH (proposal:Proposal {holder: $id})
  RETURN proposal
}
WITH proposal WHERE proposal.text IS NOT NULL OR proposal.status = 'OPEN'
WITH proposal LIMIT $limit
REMOVE proposal.text, proposal.originalText, proposal.content, proposal.reason,
       proposal.fingerprint, proposal.vacantSlot
SET proposal.status = CASE proposal.status WHEN 'OPEN' THEN 'WITHDRAWN' ELSE proposal.status END
FOREACH (decision IN [(decision)-[:DECIDES]->(proposal) | decision] | REMOVE decision.note)
RETURN count(*) AS row
