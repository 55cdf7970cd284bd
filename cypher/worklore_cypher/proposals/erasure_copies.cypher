CYPHER 5
UNWIND $ids AS id
MATCH (proposal:Proposal {source: id})
WHERE proposal.result IS NOT NULL AND proposal.desk <> $platform
RETURN proposal.result AS row
UNION
UNWIND $ids AS id
MATCH (:Knowledge {id: id})<-[:SUMMARIZES]-(summary)
RETURN summary.id AS row
