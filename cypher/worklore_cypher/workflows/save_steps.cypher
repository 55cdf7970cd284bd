CYPHER 5
// An arrow names its two ends by their places in $nodes.
MATCH (version:WorkflowVersion {id: $id})
UNWIND $nodes AS row
CREATE (node:$(row.label))-[:PART_OF]->(version)
SET node = row.properties, node.version = version.id, node.workflow = version.workflow
WITH collect(node) AS nodes
UNWIND $arrows AS row
WITH row, nodes[row.source] AS source, nodes[row.target] AS target
CREATE (source)-[arrow:$(row.type)]->(target)
SET arrow = row.properties
