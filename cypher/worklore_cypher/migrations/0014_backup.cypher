CREATE INDEX write_gate IF NOT EXISTS FOR (n:WriteGate) ON (n.id);
CREATE INDEX audit_action IF NOT EXISTS FOR (n:AuditEntry) ON (n.action, n.at);
