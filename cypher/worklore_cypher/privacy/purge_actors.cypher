CYPHER 5
CALL () {
  MATCH (node:Actor {organization: $id}) WHERE node.handle IS NOT NULL RETURN node
  UNION ALL
  MATCH (node:Erasure {organization: $id}) WHERE node.digest > '' AND NOT node:Actor RETURN node
  UNION ALL
  MATCH (node:FormerScope {organization: $id}) RETURN node
  UNION ALL
  MATCH (node:Pause {organization: $id}) RETURN node
  UNION ALL
  MATCH (node:SignOn {organization: $id}) RETURN node
}
WITH node LIMIT $limit
FOREACH (part IN [(node)-[:KEY_OF|DESCRIBED_AS|WORKS_UNDER|ACCEPTS]-(part) | part] | DETACH DELETE part)
DETACH DELETE node
RETURN count(*) AS row
