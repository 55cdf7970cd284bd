CYPHER 5
// Takes over from an earlier try at the same organization or slug, and from any that has stalled.
CALL () {
  MATCH (earlier:Import {state: 'STAGING'})
  SET earlier.lock = true
  REMOVE earlier.lock
  WITH earlier
  WHERE earlier.state = 'STAGING'
    AND (earlier.origin = $origin OR earlier.slug = $slug OR earlier.touchedAt < $stalled)
  SET earlier.state = 'ABANDONED'
}
CREATE (:Import {id: $id, origin: $origin, slug: $slug, state: 'STAGING', touchedAt: $now})
