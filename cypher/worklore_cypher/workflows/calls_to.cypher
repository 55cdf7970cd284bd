CYPHER 5
UNWIND $ids AS id
MATCH (:Workflow {id: id})<-[:ENTERS]-(entry)
MATCH (made:Call {address: entry.address})-[:MADE_BY]->(workflow)
USING INDEX SEEK made:Call(address)
RETURN DISTINCT made { .address, .step, workflow: workflow.id } AS row
