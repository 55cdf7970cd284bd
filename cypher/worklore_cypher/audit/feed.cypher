CYPHER 5
MATCH (entry:AuditEntry {organization: $organization})
WHERE $after < entry.position <= $through
  // A scope's log moves with it. A deleted one's stays where it was written.
  AND ($scope = $organization
       OR EXISTS { (:Scope {id: entry.scope})-[:CHILD_OF*0..]->(above WHERE above.id = $scope) }
       OR $scope IN entry.within AND NOT EXISTS { (:Scope {id: entry.scope}) })
  AND split(entry.action, '.')[0] IN $topics
  AND coalesce(entry.environment, $environment) = $environment
  AND (entry.owner IS NULL OR entry.owner IN $owners)
RETURN entry { .* } AS row
ORDER BY entry.organization, entry.position
LIMIT $limit
