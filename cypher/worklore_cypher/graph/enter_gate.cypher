CYPHER 5
// Finds nothing. But using the index takes a shared lock on its label until the transaction ends.
MATCH (gate:WriteGate {id: 'gate'})
RETURN gate.id AS row
