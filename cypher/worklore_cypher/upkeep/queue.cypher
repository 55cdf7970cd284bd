CYPHER 5
// Why items need a look, oldest first. Each partition is read only until it has given $each.
// With $tally, the rows are counts for each combination of reasons instead.
//
// Reading a property from the node costs ten times as much as from the index. So the index first
// tells which items could have a reason that is wanted, and CASE, which is lazy, goes to the node
// only for what passed.
WITH 'DUE' IN $reasons AS late, 'WEAKLY_SOURCED' IN $reasons AS doubted,
     'NEVER_USED' IN $reasons OR 'ONE_OFF' IN $reasons AS aged,
     'CONTRADICTED' IN $reasons OR 'DUPLICATE' IN $reasons AS disputed
UNWIND $desks AS desk
// An item that is newer than this is too young for any reason of age that is wanted.
WITH desk, doubted, disputed, reduce(
  latest = CASE WHEN aged THEN $settled ELSE '' END, kind IN keys(desk.dueBefore) |
  CASE WHEN late AND desk.dueBefore[kind] > latest THEN desk.dueBefore[kind] ELSE latest END
) AS horizon
CALL (desk, horizon, doubted, disputed) {
  MATCH (item:Knowledge {partition: desk.partition})
  USING INDEX item:Knowledge(
    partition, id, status, kind, createdAt, updatedAt, outcome, confidence, unreviewed
  )
  WHERE item.id > $after AND item.status = 'ACTIVE' AND item.kind IS NOT NULL
    AND item.createdAt IS NOT NULL AND item.updatedAt IS NOT NULL AND item.outcome IS NOT NULL
    AND item.confidence IS NOT NULL AND item.unreviewed IS NOT NULL
    AND (item.createdAt <= horizon OR item.id IN $flagged
      OR doubted AND (item.confidence < $weak OR item.unreviewed)
      OR disputed AND (item.outcome < 0 OR COUNT { (item)-[:RESEMBLES]->() } > 0))
  WITH item, desk,
    CASE WHEN item.updatedAt <= desk.dueBefore[item.kind]
      THEN CASE WHEN coalesce(item.confirmedAt, '') <= desk.dueBefore[item.kind] THEN 'DUE' END
    END AS due,
    CASE WHEN item.id IN $flagged THEN 'SOURCE_CHANGED' END AS flagged,
    CASE WHEN item.confidence < $weak THEN 'WEAKLY_SOURCED'
         WHEN item.unreviewed THEN CASE WHEN item.source IS NULL THEN 'WEAKLY_SOURCED' END
    END AS weak,
    CASE WHEN item.createdAt <= $settled THEN CASE WHEN item.uses IS NULL
      THEN CASE WHEN coalesce(item.validFrom, '') <= $settled THEN 'NEVER_USED' END
    END END AS idle,
    item.kind = 'LEARNING' AND item.createdAt <= $settled AND item.outcome <= 0 AS unproven,
    EXISTS { (item)-[:RESEMBLES]->() } AS paired
  WHERE coalesce(due, flagged, weak, idle) IS NOT NULL OR unproven OR paired OR item.outcome < 0
  WITH item, desk, due, flagged, weak, idle, unproven, paired,
    coalesce(item.confirmedAt, '') >= item.updatedAt AS confirmed
  WITH item, desk,
    [reason IN [
      due,
      flagged,
      CASE WHEN NOT confirmed THEN weak END,
      CASE WHEN NOT confirmed THEN idle END,
      CASE WHEN unproven AND NOT confirmed THEN CASE WHEN COUNT {
        MATCH (item)<-[:PRODUCED]-()-[:CITES]->()-[:OF]->(run) RETURN DISTINCT run
      } = 1 THEN 'ONE_OFF' END END,
      CASE WHEN item.outcome < 0 THEN CASE WHEN NOT confirmed OR item.confirmedAgainst < reduce(
        against = 0, voice IN [(item)<-[voice:JUDGED]-() | voice] | against + voice.contrary
      ) THEN 'CONTRADICTED' END END
    ] WHERE reason IS NOT NULL] AS own,
    CASE WHEN paired THEN [
      (item)-[link:RESEMBLES]->(other)
      WHERE NOT link.dismissed AND link.versions = [item.version, other.version]
        AND other.status = 'ACTIVE' AND coalesce(other.expiresAt > $now, true)
        AND other.partition IN $readable
      | link { .reason, .similarity, other: other.id }
    ] ELSE [] END AS links
  WITH item, desk, links, own, own + [link IN links | link.reason] AS reasons
  WHERE CASE
    WHEN none(reason IN reasons WHERE reason IN $reasons) THEN false
    WHEN item.expiresAt <= $now THEN false
    WHEN desk.private THEN item.session IS NULL AND item.runKey IS NULL
    ELSE true
  END
  RETURN item.id AS id, links, own, reasons ORDER BY item.partition, item.id LIMIT $each
}
WITH CASE WHEN $tally THEN {reasons: reasons}
          ELSE {id: id, partition: desk.partition, reasons: own, links: links} END AS found,
     count(*) AS count
RETURN found { .*, count: count } AS row ORDER BY found.id LIMIT $limit
