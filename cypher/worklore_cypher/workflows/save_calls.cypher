CYPHER 5
// What the head answers to and what it calls. They meet by address when read, so either side may
// be imported first.
MATCH (workflow:Workflow {id: $id})
FOREACH (old IN [(old)-[:ENTERS|MADE_BY]->(workflow) | old] | DETACH DELETE old)
FOREACH (address IN $entryPoints | CREATE (:EntryPoint {address: address})-[:ENTERS]->(workflow))
FOREACH (made IN $calls |
  CREATE (:Call {address: made.address, step: made.step})-[:MADE_BY]->(workflow))
