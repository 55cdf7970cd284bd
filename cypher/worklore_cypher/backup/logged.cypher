CYPHER 5
UNWIND $rows AS row
MATCH (entry:AuditEntry {organization: row[0], id: row[1]})
RETURN entry.id AS row
