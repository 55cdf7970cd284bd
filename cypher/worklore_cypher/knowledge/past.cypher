CYPHER 5
// The items that have changed since $asOf, each as it stood then: null if it did not exist yet.
UNWIND $partitions AS partition
MATCH (item:Knowledge {partition: partition})
WHERE item.revision > 0 AND (
  item.updatedAt > $asOf OR item.statusChanges[-1] > $asOf OR $asOf < item.expiresAt <= $now
)
WITH item,
  size([change IN coalesce(item.statusChanges, []) WHERE change <= $asOf]) % 2 = 1 AS retired,
  head(COLLECT {
    MATCH (version)-[:VERSION_OF]->(item)
    WHERE version.createdAt <= $asOf
    RETURN version ORDER BY version.number DESC LIMIT 1
  }) AS version
RETURN item {
  .id, .partition, .revision,
  item: version {
    .*, vectors: null, asOf: $asOf,
    versionId: version.id, version: version.number, updatedAt: version.createdAt,
    status: CASE WHEN retired THEN 'RETIRED' ELSE 'ACTIVE' END,
    id: item.id, partition: item.partition, kind: item.kind, key: item.key, origin: item.origin,
    session: item.session, runKey: item.runKey, document: item.document,
    workflow: item.workflow, step: item.step, createdAt: item.createdAt
  },
  cuts: coalesce(version.cuts, []),
  vectors: version.vectors
} AS row
