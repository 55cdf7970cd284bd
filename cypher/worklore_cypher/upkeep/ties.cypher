CYPHER 5
// Any relationship but these few ties an item to something that another item would not bring along.
UNWIND $ids AS id
MATCH (item:Knowledge {id: id})
RETURN item {
  .id,
  apart: item.statusChanges IS NOT NULL OR EXISTS { (item)<-[:OVERRIDES]-() },
  tied: EXISTS {
    (item)-[:!(IN_SCOPE|ABOUT|APPLIES_TO|VERSION_OF|OVERRIDES|PRODUCED|JUDGED|RESEMBLES)]-()
  }
} AS row
