CYPHER 5
MATCH (proposal:Proposal {owner: $id})-[:HOLDS]->(item)
WHERE proposal.environment > '' AND proposal.status > '' AND proposal.id > ''
  AND item.status IN ['PENDING', 'REJECTED']
RETURN DISTINCT item.id AS row
LIMIT $limit
