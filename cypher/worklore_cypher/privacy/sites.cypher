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
MATCH (invocation:Invocation {user: $id}) USING INDEX SEEK invocation:Invocation(user)
RETURN invocation.scope AS row
UNION
MATCH (invocation:Invocation {agent: $id}) USING INDEX SEEK invocation:Invocation(agent)
RETURN invocation.scope AS row
UNION
MATCH (approval:Approval {decider: $id}) USING INDEX SEEK approval:Approval(decider)
RETURN approval.scope AS row
UNION
MATCH (run:Run {user: $user}) USING INDEX SEEK run:Run(user)
RETURN run.scope AS row
UNION
MATCH (run:Run {recorder: $user}) USING INDEX SEEK run:Run(recorder)
RETURN run.scope AS row
UNION
MATCH (review:Review {reviewer: $user}) USING INDEX SEEK review:Review(reviewer)
RETURN review.scope AS row
UNION
MATCH (review:Review {actingFor: $user}) USING INDEX SEEK review:Review(actingFor)
RETURN review.scope AS row
