CYPHER 5
// The hops around an item, with all that decides who may see each. The few that give a lineage its
// shape come whole. Reviews and runs can be countless, so they come a page at a time, newest first,
// and each of their hops names its review or run as `anchor`.
MATCH (start:Knowledge {id: $id})
WITH start,
     CASE WHEN $back THEN [(start)-[:PROMOTED_FROM|SUMMARIZES*0..]->(item) | item] ELSE [] END
       AS sources,
     CASE WHEN $back THEN [] ELSE [(start)<-[:PROMOTED_FROM|SUMMARIZES*0..]-(item) | item] END
       AS copies
WITH start, sources, copies,
     COLLECT { UNWIND sources AS item MATCH (item)<-[:PRODUCED]-(found) RETURN found } AS proposals,
     COLLECT { UNWIND copies AS item MATCH (item)<-[:VERSION_OF]-(found) RETURN found } AS versions,
     COLLECT {
       UNWIND $overseen AS top
       MATCH (:Scope {id: top})((parent WHERE NOT parent:Platform)<-[:CHILD_OF]-())*(scope)
       RETURN scope.id
     } AS overseen
CALL (start, sources, copies, proposals, versions, overseen) {
  RETURN null AS near, null AS link, start AS far, null AS anchor
  UNION ALL
  UNWIND sources AS near
  UNWIND [(near)-[link:PROMOTED_FROM|SUMMARIZES]->() | link]
    + [(near)<-[link:PRODUCED]-() | link] AS link
  RETURN near, link, null AS far, null AS anchor
  UNION ALL
  UNWIND proposals AS near
  MATCH (near)-[link:PROMOTES|PROPOSED_BY|EVALUATES|DECIDES]-(far)
  RETURN near, link, far, null AS anchor
  UNION ALL
  UNWIND proposals AS proposal
  MATCH (proposal)<-[:DECIDES]-(near)-[link:DECIDED_BY]->(far)
  RETURN near, link, far, null AS anchor
  UNION ALL
  UNWIND proposals AS proposal
  MATCH (proposal)-[cites:CITES]->(review)
  WHERE review.id <= $before
  WITH review, collect(cites) AS citations
  ORDER BY review.id DESC LIMIT $limit
  UNWIND citations + [(review)-[link:OF]->() | link] AS link
  RETURN startNode(link) AS near, link, null AS far, review.id AS anchor
  UNION ALL
  UNWIND copies AS near
  UNWIND [(near)<-[link:PROMOTED_FROM|SUMMARIZES|VERSION_OF]-() | link]
    + [(near)-[link:APPLIES_TO]->() | link] AS link
  RETURN near, link, null AS far, null AS anchor
  UNION ALL
  UNWIND versions AS version
  WITH version.id AS id, overseen
  CALL (id, overseen) {
    MATCH (run)-[use:USED {version: id}]->()
    USING INDEX use:USED(version, run)
    WHERE use.run <= $before
      AND (run.scope IN overseen OR run.recorder IN $selves OR run.user IN $selves)
    RETURN use ORDER BY use.version DESC, use.run DESC LIMIT $limit
  }
  WITH use.run AS anchor, collect(use) AS uses
  ORDER BY anchor DESC LIMIT $limit
  UNWIND uses AS link
  RETURN endNode(link) AS near, link, null AS far, anchor
}
WITH near, link, anchor,
     coalesce(far, CASE WHEN startNode(link) = near THEN endNode(link) ELSE startNode(link) END) AS far
WITH near, link, anchor, far, head([(far)-[:IN_SCOPE]->(scope) | scope]) AS scope
WITH collect(DISTINCT scope) AS scopes, collect([
  near.id, type(link), startNode(link) = near, anchor, far.id, scope.id,
  coalesce(far.createdAt, far.at),
  CASE
    WHEN far:Run THEN [coalesce(far.runKey, far.step), far { .environment, .recorder, .user }]
    WHEN far:Review THEN [far.verdict, {}]
    WHEN far:Knowledge THEN [left(far.text, 200), far { .partition }]
    WHEN far:KnowledgeVersion THEN [toString(far.number), {}]
    WHEN far:Proposal THEN [far.kind, far { .kind, .partition, .desk, .owner }]
    WHEN far:Decision
      THEN [CASE WHEN far.approve THEN 'APPROVED' ELSE 'REJECTED' END, far { .byOperator }]
    WHEN far:Actor THEN [far.handle, far { .organization, .guest }]
    WHEN far:Workflow THEN [far.name, far { .environment }]
    ELSE [null, {}]
  END
]) AS hops
RETURN {hops: hops, scopes: COLLECT {
  UNWIND scopes AS site
  MATCH (site)-[:CHILD_OF*0..]->(scope)
  WITH DISTINCT scope
  RETURN scope { .*, lineage: [(scope)-[:CHILD_OF*0..]->(above) | above.id] }
}} AS row
