CYPHER 5
// The scopes in which erasing an actor destroys runs, notes or proposals.
MATCH (proposal:Proposal {holder: $id})-[:IN_SCOPE]->(site) RETURN site.id AS row
UNION
MATCH (proposal:Proposal {owner: $user})-[:IN_SCOPE]->(site)
WHERE proposal.environment > '' AND proposal.status > '' AND proposal.id > ''
RETURN site.id AS row
UNION
MATCH (decision:Decision {decider: $user})-[:DECIDES]->()-[:IN_SCOPE]->(site)
USING INDEX SEEK decision:Decision(decider)
RETURN site.id AS row
UNION
MATCH (decision:Decision {decidedFor: $user})-[:DECIDES]->()-[:IN_SCOPE]->(site)
USING INDEX SEEK decision:Decision(decidedFor)
RETURN site.id AS row
UNION
MATCH (invocation:Invocation {user: $id}) RETURN invocation.scope AS row
UNION
MATCH (invocation:Invocation {agent: $id}) RETURN invocation.scope AS row
UNION
MATCH (approval:Approval {decider: $id}) RETURN approval.scope AS row
UNION
MATCH (run:Run {user: $user}) RETURN run.scope AS row
UNION
MATCH (run:Run {recorder: $user}) RETURN run.scope AS row
UNION
MATCH (review:Review {reviewer: $user}) RETURN review.scope AS row
UNION
MATCH (review:Review {actingFor: $user}) RETURN review.scope AS row
