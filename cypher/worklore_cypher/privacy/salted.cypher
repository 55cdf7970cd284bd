CYPHER 5
MATCH (tenant:Scope {id: $id})
WHERE tenant.erasureSalt IS NOT NULL
RETURN tenant.erasureSalt AS row
