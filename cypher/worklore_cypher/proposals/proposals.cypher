CYPHER 5
// Grouped by site, so that a page sends each scope once. Staleness is worked out here, so that
// changing an item never has to find its proposals.
UNWIND $ids AS id
MATCH (proposal:Proposal {id: id})-[:IN_SCOPE]->(site)
WITH site, collect(proposal) AS proposals
WITH site, proposals, [(site)-[:CHILD_OF*0..]->(above) | above.id] AS lineage
UNWIND proposals AS proposal
WITH site, lineage, proposal, [
  (proposal)-[:PROMOTES|REPLACES]->(pinned)
  WHERE CASE proposal.kind
    WHEN 'RESTORATION' THEN pinned.status = 'RETIRED'
    WHEN 'WRITE' THEN pinned.status = 'ACTIVE' // it may be reviving what has expired
    ELSE pinned.status = 'ACTIVE' AND coalesce(pinned.expiresAt > $now, true)
  END | pinned.versionId
] AS live
WITH site, lineage, collect([
  properties(proposal),
  [(decision)-[:DECIDES]->(proposal) | properties(decision)],
  CASE
    WHEN proposal.status <> 'OPEN' THEN null
    WHEN proposal.text IS NULL THEN 'FORGOTTEN'
    WHEN proposal.path <> lineage THEN 'DESTINATION_MOVED'
    WHEN proposal.sourceVersion IS NOT NULL AND NOT proposal.sourceVersion IN live
      THEN 'SOURCE_CHANGED'
    // A shared item is promoted only along its own path.
    WHEN proposal.source IS NOT NULL AND EXISTS {
      MATCH (proposal)-[:PROMOTES]->(source)-[:IN_SCOPE]->(home)
      WHERE split(source.partition, '/')[4] = '' AND NOT (home)-[:CHILD_OF*0..]->(site)
    } THEN 'SOURCE_CHANGED'
    WHEN proposal.replacedVersion IS NOT NULL AND NOT proposal.replacedVersion IN live
      THEN 'TARGET_CHANGED'
    WHEN proposal.kind = 'COMPACTION' THEN CASE WHEN EXISTS {
      MATCH (proposal)-[fold:FOLDS]->(source)
      WHERE source.versionId <> fold.version OR source.status <> 'ACTIVE' OR source.expiresAt <= $now
    } THEN 'SOURCE_CHANGED' END
    WHEN proposal.vacantSlot IS NULL THEN null
    WHEN EXISTS {
      MATCH (holder:Knowledge {slot: proposal.vacantSlot})
      WHERE holder.status = 'ACTIVE' AND coalesce(holder.expiresAt > $now, true)
    } THEN 'TARGET_CHANGED'
  END
]) AS proposals
RETURN {site: site { .*, lineage: lineage }, proposals: proposals} AS row
