CYPHER 5
UNWIND $refs AS address
MATCH (audience:TokenAudience {address: address})
RETURN audience { .* } AS row
