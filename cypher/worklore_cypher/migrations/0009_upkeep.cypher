CREATE INDEX knowledge_review IF NOT EXISTS FOR (n:Knowledge) ON (n.partition, n.id, n.status, n.kind, n.createdAt, n.updatedAt, n.outcome, n.confidence, n.unreviewed);
