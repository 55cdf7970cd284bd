CYPHER 5
// Notes what the reviewer saw, so that the queue speaks up again only for something new.
UNWIND $ids AS id
MATCH (item:Knowledge {id: id})
SET item.confirmedAt = CASE WHEN item.updatedAt > $now THEN item.updatedAt ELSE $now END,
    item.confirmedAgainst = reduce(
      against = 0, voice IN [(item)<-[voice:JUDGED]-() | voice] | against + voice.contrary
    )
REMOVE item.flag, item.flaggedAt, item.flaggedBy
FOREACH (link IN [(item)-[link:RESEMBLES]->() | link] | SET link.dismissed = true)
