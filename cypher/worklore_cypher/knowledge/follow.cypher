CYPHER 5
CYPHER replan=skip
// Appends items to their threads. A thread's id is a digest, so the node holds no text.
UNWIND $threads AS row
MERGE (thread:Thread {id: row.id})
WITH thread, row, [(thread)-[end:ENDS_WITH]->() | end] AS ends
WITH thread, ends, [end IN ends | endNode(end)] + COLLECT {
  UNWIND row.items AS id
  MATCH (item:Knowledge {id: id})
  RETURN item
} AS chain
FOREACH (end IN ends | DELETE end)
WITH thread, chain, chain[-1] AS last
CREATE (thread)-[:ENDS_WITH]->(last)
WITH chain
UNWIND range(1, size(chain) - 1) AS i
WITH chain[i] AS later, chain[i - 1] AS earlier
CREATE (later)-[:FOLLOWS]->(earlier)
