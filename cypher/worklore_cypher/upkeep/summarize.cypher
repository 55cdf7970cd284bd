CYPHER 5
MATCH (proposal:Proposal {id: $proposal})-[fold:FOLDS]->(source)
MATCH (summary:Knowledge {id: $summary})
MERGE (summary)-[link:SUMMARIZES]->(source)
SET link = {proposal: proposal.id, version: fold.version}
