CYPHER 5
// Destroys some versions of each item, and the text of the proposals that quote those.
UNWIND $cuts AS cut
MATCH (item:Knowledge {id: cut.id})
SET item.revision = cut.revision
FOREACH (_ IN CASE WHEN cut.reworded THEN [1] ELSE [] END |
  SET item.flag = 'SOURCE_FORGOTTEN', item.flaggedAt = $now, item.flaggedBy = item.partition)
FOREACH (version IN [(version)-[:VERSION_OF]->(item) WHERE version.id IN cut.versions | version] |
  DETACH DELETE version)
WITH item, cut
MATCH (item)<-[link:PROMOTES|FOLDS|REPLACES|PRODUCED]-(proposal)
WHERE CASE type(link)
  WHEN 'PROMOTES' THEN proposal.sourceVersion
  WHEN 'REPLACES' THEN CASE WHEN proposal.kind <> 'PROMOTION' THEN proposal.replacedVersion END
  ELSE link.version
END IN cut.versions
REMOVE proposal.text, proposal.originalText, proposal.content, proposal.reason,
       proposal.fingerprint, proposal.vacantSlot
FOREACH (decision IN [(decision)-[:DECIDES]->(proposal) | decision] | REMOVE decision.note)
FOREACH (origin IN [(item)-[origin:PROMOTED_FROM {proposal: proposal.id}]->() | origin] |
  REMOVE item.origin
  DELETE origin)
