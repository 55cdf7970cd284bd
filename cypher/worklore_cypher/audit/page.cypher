CYPHER 5
MATCH (entry:AuditEntry {organization: $organization})
WHERE entry.id < $below
  AND $scope IN entry.within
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
