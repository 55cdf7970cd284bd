CYPHER 5
UNWIND $ids AS address
MATCH (:EntryPoint {address: address})-[:ENTERS]->(workflow)
RETURN [address, workflow.id] AS row
