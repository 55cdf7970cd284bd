CYPHER 5
// Only its owner promotes a private item, and a forgotten one's tombstone still says whose it was.
MATCH (proposal:Proposal {owner: $id})
WHERE proposal.environment > '' AND proposal.status > '' AND proposal.id > ''
OPTIONAL MATCH (item:Knowledge {id: proposal.source})
OPTIONAL MATCH (gone:Tombstone {id: proposal.source})
WITH proposal, coalesce(item.partition, gone.partition) AS partition
WHERE split(partition, '/')[4] = $id
RETURN DISTINCT proposal.source AS row
