CREATE CONSTRAINT proposal_id IF NOT EXISTS FOR (n:Proposal) REQUIRE n.id IS UNIQUE;
CREATE INDEX proposal_by_organization IF NOT EXISTS FOR (n:Proposal) ON (n.organization, n.environment, n.status, n.id);
CREATE INDEX proposal_by_desk IF NOT EXISTS FOR (n:Proposal) ON (n.desk, n.environment, n.status, n.id);
CREATE INDEX proposal_by_owner IF NOT EXISTS FOR (n:Proposal) ON (n.owner, n.environment, n.status, n.id);
CREATE INDEX proposal_holder IF NOT EXISTS FOR (n:Proposal) ON (n.holder);
CREATE INDEX proposal_fingerprint IF NOT EXISTS FOR (n:Proposal) ON (n.fingerprint);

CREATE INDEX knowledge_flagged IF NOT EXISTS FOR (n:Knowledge) ON (n.partition, n.flag);
CREATE INDEX version_uses IF NOT EXISTS FOR ()-[r:USED]-() ON (r.version, r.run);
