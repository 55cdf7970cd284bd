CREATE CONSTRAINT migration_name IF NOT EXISTS FOR (n:Migration) REQUIRE n.name IS UNIQUE;
CREATE CONSTRAINT store_id IF NOT EXISTS FOR (n:Store) REQUIRE n.id IS UNIQUE;

CREATE CONSTRAINT scope_id IF NOT EXISTS FOR (n:Scope) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT scope_path IF NOT EXISTS FOR (n:Scope) REQUIRE n.path IS UNIQUE;
CREATE CONSTRAINT actor_id IF NOT EXISTS FOR (n:Actor) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT actor_handle IF NOT EXISTS FOR (n:Actor) REQUIRE (n.organization, n.handle) IS UNIQUE;
CREATE INDEX user_list IF NOT EXISTS FOR (n:User) ON (n.organization, n.guest, n.id);
CREATE INDEX agent_list IF NOT EXISTS FOR (n:Agent) ON (n.organization);
CREATE CONSTRAINT key_id IF NOT EXISTS FOR (n:ApiKey) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT key_hash IF NOT EXISTS FOR (n:ApiKey) REQUIRE n.hash IS UNIQUE;
CREATE INDEX audit_log IF NOT EXISTS FOR (n:AuditEntry) ON (n.organization, n.id);

CREATE CONSTRAINT partition_id IF NOT EXISTS FOR (n:Partition) REQUIRE n.id IS UNIQUE;
CREATE INDEX partition_address IF NOT EXISTS FOR (n:Partition) ON (n.address);
CREATE INDEX partition_commons IF NOT EXISTS FOR (n:Partition) ON (n.commons);
CREATE INDEX partition_holder IF NOT EXISTS FOR (n:Partition) ON (n.holder);

CREATE CONSTRAINT knowledge_id IF NOT EXISTS FOR (n:Knowledge) REQUIRE n.id IS UNIQUE;
CREATE INDEX knowledge_changes IF NOT EXISTS FOR (n:Knowledge) ON (n.partition, n.revision);
CREATE INDEX knowledge_slot IF NOT EXISTS FOR (n:Knowledge) ON (n.slot);
CREATE INDEX guideline_scope IF NOT EXISTS FOR (n:Guideline) ON (n.partition);
CREATE CONSTRAINT version_id IF NOT EXISTS FOR (n:KnowledgeVersion) REQUIRE n.id IS UNIQUE;
CREATE INDEX tombstone_changes IF NOT EXISTS FOR (n:Tombstone) ON (n.partition, n.revision);
CREATE CONSTRAINT thread_id IF NOT EXISTS FOR (n:Thread) REQUIRE n.id IS UNIQUE;

MERGE (store:Store {id: 'store'})
ON CREATE SET store.epoch = randomUUID();
