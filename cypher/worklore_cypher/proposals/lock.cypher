CYPHER 5
UNWIND $ids AS id
MATCH (proposal:Proposal {id: id})
SET proposal.lock = true
REMOVE proposal.lock
