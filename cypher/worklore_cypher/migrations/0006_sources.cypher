CREATE CONSTRAINT source_id IF NOT EXISTS FOR (n:Source) REQUIRE n.id IS UNIQUE;
CREATE INDEX source_piece IF NOT EXISTS FOR ()-[r:INGESTED_FROM]-() ON (r.piece);
CREATE INDEX source_order IF NOT EXISTS FOR ()-[r:INGESTED_FROM]-() ON (r.source, r.order);
CREATE INDEX source_generation IF NOT EXISTS FOR ()-[r:INGESTED_FROM]-() ON (r.source, r.generation);
CREATE INDEX extracted_fact IF NOT EXISTS FOR ()-[r:EXTRACTED_FROM]-() ON (r.fact);
