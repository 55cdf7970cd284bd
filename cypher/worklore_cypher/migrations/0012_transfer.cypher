CREATE CONSTRAINT pause_id IF NOT EXISTS FOR (n:Pause) REQUIRE n.id IS UNIQUE;
CREATE INDEX pause_list IF NOT EXISTS FOR (n:Pause) ON (n.organization);
CREATE CONSTRAINT import_id IF NOT EXISTS FOR (n:Import) REQUIRE n.id IS UNIQUE;
CREATE INDEX import_state IF NOT EXISTS FOR (n:Import) ON (n.state);
CREATE INDEX staged_node IF NOT EXISTS FOR ()-[r:STAGES]-() ON (r.import, r.number);
