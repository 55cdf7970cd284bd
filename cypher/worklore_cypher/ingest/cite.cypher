CYPHER 5
// Links facts to their turns, and notes the turns that the model need not read again.
CALL () {
  UNWIND $read AS id
  MATCH (:Knowledge {id: id})-[entry:INGESTED_FROM]->()
  SET entry.extracted = true
}
UNWIND $rows AS row
MATCH (item:Knowledge {id: row.item})
MATCH (turn:Knowledge {id: row.turn})
MERGE (item)-[:EXTRACTED_FROM {fact: row.fact}]->(turn)
