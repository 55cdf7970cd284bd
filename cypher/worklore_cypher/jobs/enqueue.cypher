CYPHER 5
// Only an unfinished job holds its slot, so asking twice gives the same job.
MERGE (job:Job {slot: $slot})
ON CREATE SET job += $job
RETURN job { .* } AS row
