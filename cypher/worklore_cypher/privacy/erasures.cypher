CYPHER 5
UNWIND $refs AS ref
CALL (ref) {
  MATCH (record:Erasure {id: ref[0]}) WHERE record.organization = $organization RETURN record
  UNION
  MATCH (record:Erasure {organization: $organization, digest: ref[1]}) RETURN record
}
RETURN [ref[0], record { .* }] AS row
ORDER BY record.requestedAt
