CREATE INDEX knowledge_queue IF NOT EXISTS FOR (n:Knowledge) ON (n.partition, n.id);
