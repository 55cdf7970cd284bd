CYPHER 5
// Which of these ids and digests are in use here, and whether by the platform.
UNWIND $ids AS id
CALL (id) {
  MATCH (node:Scope {id: id}) RETURN node UNION ALL
  MATCH (node:Actor {id: id}) RETURN node UNION ALL
  MATCH (node:ApiKey {id: id}) RETURN node UNION ALL
  MATCH (node:Knowledge {id: id}) RETURN node UNION ALL
  MATCH (node:KnowledgeVersion {id: id}) RETURN node UNION ALL
  MATCH (node:Tombstone {id: id}) RETURN node UNION ALL
  MATCH (node:Thread {id: id}) RETURN node UNION ALL
  MATCH (node:Source {id: id}) RETURN node UNION ALL
  MATCH (node:Workflow {id: id}) RETURN node UNION ALL
  MATCH (node:WorkflowVersion {id: id}) RETURN node UNION ALL
  MATCH (node:Run {id: id}) RETURN node UNION ALL
  MATCH (node:Review {id: id}) RETURN node UNION ALL
  MATCH (node:Proposal {id: id}) RETURN node UNION ALL
  MATCH (node:AuditChain {id: id}) RETURN node UNION ALL
  MATCH (node:Job {id: id}) RETURN node UNION ALL
  MATCH (node:Invocation {id: id}) RETURN node UNION ALL
  MATCH (node:Approval {id: id}) RETURN node UNION ALL
  MATCH (node:Erasure {id: id}) RETURN node UNION ALL
  MATCH (node:Approval {slot: id}) RETURN node UNION ALL
  MATCH (node:Proposal {fingerprint: id}) RETURN node UNION ALL
  MATCH (node)-[:INGESTED_FROM {piece: id}]->() RETURN node UNION ALL
  MATCH (node)-[:EXTRACTED_FROM {fact: id}]->() RETURN node
}
WITH id, node, CASE WHEN node:KnowledgeVersion THEN head([(node)-[:VERSION_OF]->(item) | item])
                    WHEN node:ApiKey THEN head([(node)-[:KEY_OF]->(actor) | actor])
                    ELSE node END AS whole
RETURN [id, CASE
  WHEN (whole:Knowledge OR whole:Tombstone) AND whole.partition CONTAINS $platform THEN 'PLATFORM'
  WHEN whole:Actor AND whole.organization = $platform THEN 'OPERATOR'
  ELSE 'TENANT' END] AS row
