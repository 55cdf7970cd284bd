CYPHER 5
// Any relationship but these few ties an item to something that another item would not bring along.
// A private item that overrides a shared one must not show in what happens to that one.
UNWIND $ids AS id
MATCH (item:Knowledge {id: id})
RETURN item {
  .id,
  restored: item.statusChanges IS NOT NULL,
  overridden: EXISTS {
    MATCH (item)<-[:OVERRIDES]-(winner {status: 'ACTIVE'})
    WHERE split(winner.partition, '/')[4] IN ['', split(item.partition, '/')[4]]
  },
  tied: EXISTS {
    (item)-[:!(IN_SCOPE|ABOUT|APPLIES_TO|VERSION_OF|OVERRIDES|PRODUCED|JUDGED|RESEMBLES)]-()
  }
} AS row
