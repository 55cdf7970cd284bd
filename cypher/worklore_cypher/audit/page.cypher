CYPHER 5
MATCH (entry:AuditEntry {organization: $organization})
WHERE entry.id < $below
  // A scope's log moves with it. A deleted one's stays where it was written.
  AND ($scope = $organization
       OR EXISTS { (:Scope {id: entry.scope})-[:CHILD_OF*0..]->(above WHERE above.id = $scope) }
       OR $scope IN entry.within AND NOT EXISTS { (:Scope {id: entry.scope}) })
  AND coalesce(entry.environment, $environment) = $environment
  AND coalesce(entry.owner, $reader) = $reader
  AND ($actor IS NULL OR $actor IN [entry.actor, entry.actingFor])
  AND ($action IS NULL OR entry.action + '.' STARTS WITH $action + '.')
  AND ($target IS NULL OR $target IN entry.targets)
  AND ($since IS NULL OR entry.at >= $since)
  AND ($before IS NULL OR entry.at < $before)
RETURN entry { .* } AS row
ORDER BY entry.organization DESC, entry.id DESC
LIMIT $limit
