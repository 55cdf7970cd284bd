CYPHER 5
// Every change to an invocation or to its approvals takes this lock first.
MATCH (invocation:Invocation {id: $id})
SET invocation.lock = true
REMOVE invocation.lock
WITH invocation
OPTIONAL MATCH (permissions:Permissions {agent: invocation.agent})
WITH invocation, permissions,
     [(invocation)-[:IN_SCOPE]->()-[:CHILD_OF*0..]->(scope) | scope] AS path
WITH invocation, permissions, path, [scope IN path | scope.id] AS ids
RETURN {
  invocation: invocation { .* },
  permissions: permissions.settings,
  path: COLLECT {
    UNWIND range(0, size(path) - 1) AS distance
    WITH path[distance] AS scope, distance
    RETURN scope { .*, lineage: ids[distance..] }
  }
} AS row
