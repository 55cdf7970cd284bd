CYPHER 5
// One that has been asked for again is in hand.
MATCH (job:Job {state: 'FAILED'})
WHERE job.kind IN ['actor.erase', 'organization.delete']
  AND (job.kind = 'organization.delete'
       OR EXISTS { (record:Erasure {job: job.id}) WHERE record.finishedAt IS NULL })
RETURN job.id AS row
