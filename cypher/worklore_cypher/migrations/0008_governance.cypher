CREATE INDEX knowledge_unapproved IF NOT EXISTS FOR (n:Knowledge) ON (n.partition, n.awaits);
