CYPHER 5
// Grouped by site, so that a page sends each scope once. Staleness is worked out here, so that
// changing an item never has to find its proposals.
UNWIND $ids AS id
MATCH (proposal:Proposal {id: id})-[:IN_SCOPE]->(site)
WITH site, collect(proposal) AS proposals
WITH site, proposals, [(site)-[:CHILD_OF*0..]->(above) | above.id] AS lineage
UNWIND proposals AS proposal
WITH site, lineage, proposal, properties(proposal) AS stored
// A pattern costs far more than a test, so each is tried only where it can match.
WITH site, lineage, proposal, stored,
  coalesce(stored.sourceVersion, stored.replacedVersion) IS NOT NULL AS pins
WITH site, lineage, proposal, stored, CASE WHEN pins THEN [
  (proposal)-[:PROMOTES|REPLACES]->(pinned)
  WHERE CASE stored.kind
    WHEN 'RESTORATION' THEN pinned.status = 'RETIRED'
    WHEN 'WRITE' THEN pinned.status = 'ACTIVE' // it may be reviving what has expired
    ELSE pinned.status = 'ACTIVE' AND coalesce(pinned.expiresAt > $now, true)
  END | pinned.versionId
] END AS live
WITH site, lineage, collect([
  stored,
  CASE WHEN COUNT { (proposal)<-[:DECIDES]-() } = 0 THEN []
    ELSE [(decision)-[:DECIDES]->(proposal) | properties(decision)] END,
  CASE
    WHEN stored.status <> 'OPEN' THEN null
    WHEN stored.text IS NULL THEN 'FORGOTTEN'
    WHEN stored.path <> lineage THEN 'DESTINATION_MOVED'
    WHEN stored.sourceVersion IS NOT NULL AND NOT stored.sourceVersion IN live
      THEN 'SOURCE_CHANGED'
    // A shared item is promoted only along its own path.
    WHEN CASE WHEN stored.source IS NOT NULL THEN EXISTS {
      MATCH (proposal)-[:PROMOTES]->(source)-[:IN_SCOPE]->(home)
      WHERE split(source.partition, '/')[4] = '' AND NOT (home)-[:CHILD_OF*0..]->(site)
    } END THEN 'SOURCE_CHANGED'
    WHEN stored.replacedVersion IS NOT NULL AND NOT stored.replacedVersion IN live
      THEN 'TARGET_CHANGED'
    WHEN stored.kind = 'COMPACTION' THEN CASE WHEN EXISTS {
      MATCH (proposal)-[fold:FOLDS]->(source)
      WHERE source.versionId <> fold.version OR source.status <> 'ACTIVE' OR source.expiresAt <= $now
    } THEN 'SOURCE_CHANGED' END
    WHEN stored.vacantSlot IS NULL THEN null
    WHEN EXISTS {
      MATCH (holder:Knowledge {slot: stored.vacantSlot})
      WHERE holder.status = 'ACTIVE' AND coalesce(holder.expiresAt > $now, true)
    } THEN 'TARGET_CHANGED'
  END
]) AS proposals
RETURN {site: site { .*, lineage: lineage }, proposals: proposals} AS row
