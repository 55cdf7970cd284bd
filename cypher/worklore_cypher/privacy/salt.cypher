CYPHER 5
MATCH (tenant:Scope {id: $id})
SET tenant.erasureSalt = coalesce(tenant.erasureSalt, randomUUID())
RETURN tenant.erasureSalt AS row
