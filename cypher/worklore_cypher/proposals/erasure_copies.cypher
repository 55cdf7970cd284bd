CYPHER 5
// A promotion that began an item accounts for all of it. One that revised an older item accounts
// for the version that it made, and for later ones that repeat its text.
UNWIND $sources AS source
MATCH (proposal:Proposal {source: source.id})
WHERE proposal.result IS NOT NULL AND proposal.desk <> $platform
  AND (source.versions IS NULL OR proposal.sourceVersion IN source.versions)
OPTIONAL MATCH (proposal)-[made:PRODUCED]->(item)
OPTIONAL MATCH (first:KnowledgeVersion {id: made.version})
RETURN {
  id: proposal.result,
  stands: first IS NOT NULL,
  versions: CASE WHEN item IS NULL OR first.number = 1 THEN null ELSE [made.version] + [
    (later)-[:VERSION_OF]->(item) WHERE later.number > first.number AND later.text = first.text
    | later.id
  ] END
} AS row
UNION
UNWIND $sources AS source
MATCH (:Knowledge {id: source.id})<-[link:SUMMARIZES]-(summary)
WHERE source.versions IS NULL OR link.version IN source.versions
RETURN {id: summary.id, stands: true, versions: null} AS row
