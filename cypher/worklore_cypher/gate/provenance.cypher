CYPHER 5
UNWIND $ids AS id
MATCH (item:Knowledge {id: id})
RETURN item {
  .id, .partition, .flag, .flaggedAt, .flaggedBy,
  source: head([(item)-[:PROMOTED_FROM]->(source) | source.id]),
  proposal: head(COLLECT {
    MATCH (item)<-[produced:PRODUCED]-(proposal)
    RETURN proposal.id ORDER BY produced.version LIMIT 1
  })
} AS row
