CREATE INDEX knowledge_expiry IF NOT EXISTS FOR (n:Knowledge) ON (n.expiresAt);
