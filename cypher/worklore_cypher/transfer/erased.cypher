CYPHER 5
UNWIND $stems AS stem
MATCH (record:Erasure)
WHERE record.id STARTS WITH stem AND record.organization STARTS WITH $organization
RETURN DISTINCT stem AS row
