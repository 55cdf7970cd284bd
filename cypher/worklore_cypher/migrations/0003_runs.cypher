CREATE CONSTRAINT run_id IF NOT EXISTS FOR (n:Run) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT run_slot IF NOT EXISTS FOR (n:Run) REQUIRE n.slot IS UNIQUE;
CREATE INDEX run_list IF NOT EXISTS FOR (n:Run) ON (n.scope, n.environment, n.id);
CREATE INDEX run_recorder IF NOT EXISTS FOR (n:Run) ON (n.scope, n.environment, n.recorder, n.createdAt);
CREATE INDEX run_age IF NOT EXISTS FOR (n:Run) ON (n.scope, n.createdAt);

CREATE CONSTRAINT review_id IF NOT EXISTS FOR (n:Review) REQUIRE n.id IS UNIQUE;
CREATE INDEX review_list IF NOT EXISTS FOR (n:Review) ON (n.scope, n.environment, n.id);

CREATE INDEX scope_with_policy IF NOT EXISTS FOR (n:Scope) ON (n.policyVersion);
