CYPHER 5
MATCH (tenant:Scope {id: $id})
RETURN tenant.deletedAt IS NOT NULL AS row
