CYPHER 5
UNWIND $ids AS id
MATCH (tombstone:Tombstone {id: id})
RETURN [tombstone.id, tombstone.partition] AS row
