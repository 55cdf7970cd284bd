CYPHER 5
// All that recording must check, in one round trip: each named scope with the path above it, the
// partition of each cited version and guideline, and each workflow version with its step.
RETURN {
  paths: COLLECT {
    UNWIND $scopes AS ref
    OPTIONAL MATCH (byId:Scope {id: ref})
    OPTIONAL MATCH (byPath:Scope {path: ref})
    WITH ref, coalesce(byId, byPath) AS start
    WHERE start IS NOT NULL
    RETURN [ref, [(start)-[:CHILD_OF*0..]->(scope) |
      scope { .*, lineage: [(scope)-[:CHILD_OF*0..]->(above) | above.id] }
    ]]
  },
  versions: COLLECT {
    UNWIND $versions AS id
    MATCH (:KnowledgeVersion {id: id})-[:VERSION_OF]->(item)
    RETURN [id, item.partition]
  },
  guidelines: COLLECT {
    UNWIND $guidelines AS id
    MATCH (item:Knowledge {id: id})
    WHERE item.kind = 'GUIDELINE'
    RETURN [id, item.partition]
  },
  stages: COLLECT {
    UNWIND $stages AS stage
    MATCH (version:WorkflowVersion {id: stage.version})
    MATCH (scope:Scope {id: version.scope})
    RETURN [stage, version {
      .workflow,
      .environment,
      scope: scope { .*, lineage: [(scope)-[:CHILD_OF*0..]->(above) | above.id] },
      hasStep: EXISTS { (:Step {workflow: version.workflow, key: stage.step, version: version.id}) }
    }]
  }
} AS row
