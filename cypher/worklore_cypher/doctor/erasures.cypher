CYPHER 5
CALL () {
  MATCH (tombstone:Tombstone)
  WHERE size(keys(tombstone)) > 3 OR (tombstone)<-[:VERSION_OF]-()
  RETURN tombstone AS node
  UNION ALL
  // Until it has been looked at once more, a late write may have left something.
  MATCH (record:Erasure)
  WHERE record.finishedAt IS NOT NULL AND record.recheckAt IS NULL
    AND (coalesce(record.handle, record.name) IS NOT NULL
         OR (record)-[:KEY_OF|HAS_ROLE]-()
         OR EXISTS {
           MATCH (partition:Partition {holder: record.id})
           MATCH (item:Knowledge {partition: partition.id}) WHERE item.revision IS NOT NULL
         })
  RETURN record AS node
}
RETURN node.id AS row
LIMIT 20
