CYPHER 5
// Why items need a look, oldest first. Each partition is read only until it has filled a page.
// With $tally, the rows are counts for each combination of reasons instead.
UNWIND $desks AS desk
CALL (desk) {
  MATCH (item:Knowledge {partition: desk.partition})
  USING INDEX item:Knowledge(partition, id)
  WHERE item.id > $after AND item.status = 'ACTIVE'
  WITH item, desk.dueBefore[item.kind] AS dueBefore,
       coalesce(item.confirmedVersion = item.version, false) AS confirmed
  WITH item, dueBefore, confirmed,
       NOT confirmed AND item.createdAt <= $settled AS settled,
       [(item)-[link:RESEMBLES]->(other)
        WHERE NOT link.dismissed AND link.versions = [item.version, other.version]
          AND other.status = 'ACTIVE' AND coalesce(other.expiresAt > $now, true)
          AND other.partition IN $readable
        | link { .reason, .similarity, other: other.id }] AS links
  WITH item, links, [reason IN [
    CASE WHEN item.updatedAt <= dueBefore AND coalesce(item.confirmedAt <= dueBefore, true)
      THEN 'DUE' END,
    CASE WHEN item.outcome < 0 THEN CASE WHEN NOT confirmed OR item.confirmedAgainst < reduce(
      against = 0, voice IN [(item)<-[voice:JUDGED]-() | voice] | against + voice.contrary
    ) THEN 'CONTRADICTED' END END,
    CASE WHEN NOT confirmed AND (item.confidence < $weak OR item.unreviewed AND item.source IS NULL)
      THEN 'WEAKLY_SOURCED' END,
    CASE WHEN settled AND item:Learning AND item.outcome <= 0 THEN CASE WHEN COUNT {
      MATCH (item)<-[:PRODUCED]-()-[:CITES]->()-[:OF]->(run) RETURN DISTINCT run
    } = 1 THEN 'ONE_OFF' END END,
    CASE WHEN settled AND item.uses IS NULL AND coalesce(item.validFrom <= $settled, true)
      THEN 'NEVER_USED' END,
    CASE WHEN item.flag IS NOT NULL THEN 'SOURCE_CHANGED' END
  ] WHERE reason IS NOT NULL] AS own
  WITH item, links, own, own + [link IN links | link.reason] AS reasons
  WHERE CASE WHEN any(reason IN reasons WHERE reason IN $reasons)
    THEN item.session IS NULL AND item.runKey IS NULL AND coalesce(item.expiresAt > $now, true)
  END
  RETURN item.id AS id, links, own, reasons ORDER BY item.partition, item.id LIMIT $limit
}
WITH CASE WHEN $tally THEN {reasons: reasons} ELSE {id: id, reasons: own, links: links} END AS found,
     count(*) AS count
RETURN found { .*, count: count } AS row ORDER BY found.id LIMIT $limit
