CYPHER 5
MATCH (entry:AuditEntry {organization: $organization})
WHERE $after < entry.position <= $through
  AND $scope IN entry.within
  AND split(entry.action, '.')[0] IN $topics
  AND coalesce(entry.environment, $environment) = $environment
  AND (entry.owner IS NULL OR entry.owner IN $owners)
RETURN entry { .* } AS row
ORDER BY entry.organization, entry.position
LIMIT $limit
