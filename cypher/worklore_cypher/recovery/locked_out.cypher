CYPHER 5
// The organizations in which no active admin has a production key, or a link, that works.
MATCH (:Scope {id: $platform})<-[:CHILD_OF]-(tenant)
WHERE tenant.deletedAt IS NULL AND NOT EXISTS {
  MATCH (tenant)<-[:HAS_ROLE {role: 'ADMIN'}]-(admin)<-[:KEY_OF]-(key)
  WHERE admin.deactivatedAt IS NULL AND key.environment = 'PRODUCTION'
    AND key.revokedAt IS NULL AND coalesce(key.expiresAt > $now, true)
}
RETURN tenant.path AS row
ORDER BY row
