CREATE CONSTRAINT permissions_agent IF NOT EXISTS FOR (n:Permissions) REQUIRE n.agent IS UNIQUE;

CREATE CONSTRAINT invocation_id IF NOT EXISTS FOR (n:Invocation) REQUIRE n.id IS UNIQUE;
CREATE INDEX invocation_list IF NOT EXISTS FOR (n:Invocation) ON (n.organization, n.environment, n.status);
CREATE INDEX invocation_agent IF NOT EXISTS FOR (n:Invocation) ON (n.agent);
CREATE INDEX invocation_user IF NOT EXISTS FOR (n:Invocation) ON (n.user);
CREATE INDEX invocation_due IF NOT EXISTS FOR (n:Invocation) ON (n.dueAt);

CREATE CONSTRAINT approval_id IF NOT EXISTS FOR (n:Approval) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT approval_slot IF NOT EXISTS FOR (n:Approval) REQUIRE n.slot IS UNIQUE;
CREATE INDEX approval_list IF NOT EXISTS FOR (n:Approval) ON (n.organization, n.environment);
CREATE INDEX approval_decider IF NOT EXISTS FOR (n:Approval) ON (n.decider);
