CYPHER 5
UNWIND $actions AS action
MATCH (entry:AuditEntry {action: action})
WHERE entry.at >= $since
OPTIONAL MATCH (key:ApiKey {id: CASE WHEN action = 'key.update' THEN entry.targets[0] END})
RETURN entry { .id, .at, .action, .organization, .scope, .targets, until: key.expiresAt } AS row
