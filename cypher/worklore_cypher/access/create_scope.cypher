CYPHER 5
CREATE (scope:Scope:$($label))
SET scope = $scope
WITH scope
MATCH (parent:Scope {id: $parent})
CREATE (scope)-[:CHILD_OF]->(parent)
