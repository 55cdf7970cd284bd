CYPHER 5
MATCH (scope:Scope {id: $id})-[old:CHILD_OF]->(), (parent:Scope {id: $parent})
DELETE old
CREATE (scope)-[:CHILD_OF]->(parent)
// A job keeps the lineage of its scope, which decides who may follow it.
WITH scope, [(parent)-[:CHILD_OF*0..]->(above) | above.id] AS above
MATCH (job:Job {organization: scope.organization})
WHERE job.id > '' AND $id IN job.within
WITH job, above, [i IN range(0, size(job.within) - 1) WHERE job.within[i] = $id][0] AS place
SET job.within = job.within[..place + 1] + above
