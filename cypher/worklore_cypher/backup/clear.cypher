CYPHER 5
// Relationships first, so that no step has to detach a scope from all of its items.
CALL () {
  MATCH ()-[link]->()
  WITH link LIMIT $limit
  DELETE link
  RETURN count(*) AS links
}
CALL (links) {
  WITH links WHERE links = 0
  MATCH (node:!Migration)
  WITH node LIMIT $limit
  DELETE node
  RETURN count(*) AS nodes
}
RETURN links + nodes AS row
