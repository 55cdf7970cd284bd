CYPHER 5
// A promotion that would merely have replaced an item does not quote it. A change to it does.
UNWIND $ids AS id
MATCH (:Knowledge {id: id})<-[link:PROMOTES|FOLDS|REPLACES|PRODUCED|HOLDS]-(proposal)
WHERE NOT link:REPLACES OR proposal.kind <> 'PROMOTION'
WITH DISTINCT proposal WHERE proposal.text IS NOT NULL
REMOVE proposal.text, proposal.originalText, proposal.content, proposal.reason,
       proposal.fingerprint, proposal.vacantSlot
FOREACH (decision IN [(decision)-[:DECIDES]->(proposal) | decision] | REMOVE decision.note)
RETURN proposal.id AS row
