CYPHER 5
MATCH (invocation:Invocation {organization: $organization, environment: $environment})
WHERE invocation.status IN $statuses
RETURN invocation { .*, used: [] } AS row
