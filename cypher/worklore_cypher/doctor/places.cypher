CYPHER 5
MATCH (item:Knowledge {status: 'ACTIVE'})
WHERE item.key IS NOT NULL AND coalesce(item.expiresAt > $now, true) AND EXISTS {
  MATCH (other:Knowledge {slot: item.slot})
  WHERE other.id < item.id AND other.status = 'ACTIVE' AND coalesce(other.expiresAt > $now, true)
}
RETURN item.id AS row
LIMIT 20
