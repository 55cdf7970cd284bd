CYPHER 5
// The long texts that a context is made of, in one round trip.
MATCH (agent:Actor {id: $id})
RETURN {
  definition: head([(agent)-[:DESCRIBED_AS]->(definition) | definition.text]),
  permissions: head([(agent)-[:WORKS_UNDER]->(permissions) | permissions.settings]),
  descriptions: COLLECT {
    UNWIND $scopes AS id
    MATCH (:Scope {id: id})-[:DESCRIBED_AS]->(description)
    RETURN [id, description.text]
  }
} AS row
