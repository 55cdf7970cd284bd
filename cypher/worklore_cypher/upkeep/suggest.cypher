CYPHER 5
// A suggestion holds for two versions, so one that was dismissed stays so until either changes.
UNWIND $rows AS row
MATCH (item:Knowledge {id: row.item})
MATCH (other:Knowledge {id: row.other})
WITH row, item, other,
     head([(item)-[link:RESEMBLES {versions: row.versions}]->(other) | link.dismissed]) AS dismissed
CALL (row, item, other, dismissed) {
  WITH row, item, other WHERE dismissed IS NULL
  SET item.lock = true, other.lock = true
  REMOVE item.lock, other.lock
  WITH row, item, other WHERE [item.version, other.version] = row.versions
  MERGE (item)-[link:RESEMBLES]->(other)
  SET link = row { .reason, .similarity, .versions, dismissed: false }
  RETURN count(*) > 0 AS fresh
}
WITH row, fresh, dismissed WHERE fresh OR NOT dismissed
RETURN [row.item, fresh] AS row
