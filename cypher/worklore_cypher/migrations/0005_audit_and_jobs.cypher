CREATE CONSTRAINT job_id IF NOT EXISTS FOR (n:Job) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT job_slot IF NOT EXISTS FOR (n:Job) REQUIRE n.slot IS UNIQUE;
CREATE INDEX job_due IF NOT EXISTS FOR (n:Job) ON (n.dueAt);
CREATE INDEX job_list IF NOT EXISTS FOR (n:Job) ON (n.organization, n.id);

CREATE CONSTRAINT audit_chain_id IF NOT EXISTS FOR (n:AuditChain) REQUIRE n.id IS UNIQUE;
CREATE INDEX audit_unsealed IF NOT EXISTS FOR (n:AuditEntry) ON (n.unsealed, n.id);
CREATE INDEX audit_sealed IF NOT EXISTS FOR (n:AuditEntry) ON (n.organization, n.position);
CREATE CONSTRAINT denial_tally_id IF NOT EXISTS FOR (n:DenialTally) REQUIRE n.id IS UNIQUE;
CREATE INDEX denial_tally_list IF NOT EXISTS FOR (n:DenialTally) ON (n.organization);
CREATE INDEX tombstone_id IF NOT EXISTS FOR (n:Tombstone) ON (n.id);

MATCH (entry:AuditEntry)
WHERE entry.position IS NULL
SET entry.unsealed = entry.organization;
