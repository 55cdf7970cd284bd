CYPHER 5
MATCH (proposal:Proposal {id: $id})
SET proposal += $changes
FOREACH (pending IN [(proposal)-[:HOLDS]->(held {status: 'PENDING'}) | held] |
  SET pending.status = 'REJECTED')
WITH proposal
WHERE NOT proposal.kind IN ['RETIREMENT', 'RESTORATION']
MATCH (item:Knowledge {id: proposal.result})
CREATE (proposal)-[:PRODUCED {version: item.versionId}]->(item)
WITH proposal, item
MATCH (proposal)-[:PROMOTES]->(source)
// A copy has one source. Earlier ones stay linked through their proposals.
FOREACH (earlier IN [(item)-[link:PROMOTED_FROM]->() | link] | DELETE earlier)
REMOVE item.flag
CREATE (item)-[:PROMOTED_FROM {proposal: proposal.id, version: proposal.sourceVersion}]->(source)
