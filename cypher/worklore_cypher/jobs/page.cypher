CYPHER 5
MATCH (job:Job {organization: $organization})
WHERE job.id < $before
  AND job.environment = $environment
  AND job.kind = coalesce($kind, job.kind)
  AND (
    (job.actor = $actor AND coalesce(job.actingFor, '') = coalesce($actingFor, ''))
    OR any(scope IN job.within WHERE scope IN $audited)
  )
RETURN job { .* } AS row
ORDER BY job.organization DESC, job.id DESC
LIMIT $limit
