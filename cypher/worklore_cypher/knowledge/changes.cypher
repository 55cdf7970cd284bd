CYPHER 5
// A commit does not become visible all at once. Taking each partition's lock waits for its
// writer, so that no row of a revision can be missed.
UNWIND $stamps AS stamp
MATCH (partition:Partition {id: stamp.id})
SET partition.lock = true
REMOVE partition.lock
WITH collect(stamp) AS locked
UNWIND locked AS stamp
CALL (stamp) {
  MATCH (item:Knowledge {partition: stamp.id})
  WHERE item.revision > stamp.revision
  MATCH (version:KnowledgeVersion {id: item.versionId})
  RETURN item {
    .id, .partition, .revision, item: properties(item), cuts: version.cuts, vectors: version.vectors
  } AS row
  UNION ALL
  MATCH (gone:Tombstone {partition: stamp.id})
  WHERE gone.revision > stamp.revision
  RETURN gone { .id, .partition, .revision } AS row
}
RETURN row
