CYPHER 5
UNWIND $ids AS id
MATCH (item:Knowledge {id: id})
RETURN [id, item.partition] AS row
