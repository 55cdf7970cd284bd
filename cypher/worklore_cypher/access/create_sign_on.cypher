CYPHER 5
// Nothing leads here from the tree, so no export holds it: each operator allows its own issuers.
CREATE (signOn:SignOn {organization: $id, issuer: $issuer, keysForbidden: false})
WITH signOn
UNWIND $audiences AS given
CREATE (signOn)-[:ACCEPTS]->(audience:TokenAudience)
SET audience = given, audience.organization = $id
