CREATE CONSTRAINT workflow_id IF NOT EXISTS FOR (n:Workflow) REQUIRE n.id IS UNIQUE;
CREATE INDEX workflow_list IF NOT EXISTS FOR (n:Workflow) ON (n.scope, n.environment);
CREATE CONSTRAINT workflow_version_id IF NOT EXISTS FOR (n:WorkflowVersion) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT workflow_version_number IF NOT EXISTS FOR (n:WorkflowVersion) REQUIRE (n.workflow, n.number) IS UNIQUE;
CREATE INDEX step_key IF NOT EXISTS FOR (n:Step) ON (n.workflow, n.key, n.version);
CREATE INDEX entry_point_address IF NOT EXISTS FOR (n:EntryPoint) ON (n.address);
CREATE INDEX call_address IF NOT EXISTS FOR (n:Call) ON (n.address);
