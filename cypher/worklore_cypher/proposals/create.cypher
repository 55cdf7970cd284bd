CYPHER 5
UNWIND $proposals AS given
MATCH (site:Scope {id: given.desk})
CREATE (proposal:Proposal)-[:IN_SCOPE]->(site)
SET proposal = given
WITH proposal
CALL (proposal) {
  MATCH (proposer:Actor {id: proposal.proposer})
  CREATE (proposal)-[:PROPOSED_BY]->(proposer)
}
CALL (proposal) {
  MATCH (source:Knowledge {id: proposal.source})
  CREATE (proposal)-[:PROMOTES]->(source)
}
CALL (proposal) {
  MATCH (target:Knowledge {id: proposal.replaces})
  CREATE (proposal)-[:REPLACES]->(target)
}
CALL (proposal) {
  MATCH (pending:Knowledge {id: proposal.pending})
  CREATE (proposal)-[:HOLDS]->(pending)
}
CALL (proposal) {
  UNWIND proposal.folds AS id
  MATCH (source:Knowledge {id: id})
  CREATE (proposal)-[:FOLDS {version: source.versionId}]->(source)
}
CALL (proposal) {
  UNWIND proposal.reviews AS id
  MATCH (review:Review {id: id})
  CREATE (proposal)-[:CITES]->(review)
}
RETURN proposal.id AS row
