CYPHER 5
MATCH (entry:AuditEntry {organization: $organization})
WHERE entry.id < $before
  AND $scope IN entry.within
  AND coalesce(entry.environment, $environment) = $environment
  AND coalesce(entry.owner, $reader) = $reader
RETURN entry { .* } AS row
ORDER BY entry.organization DESC, entry.id DESC
LIMIT $limit
