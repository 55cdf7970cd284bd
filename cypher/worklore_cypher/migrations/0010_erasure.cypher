CREATE CONSTRAINT erasure_id IF NOT EXISTS FOR (n:Erasure) REQUIRE n.id IS UNIQUE;
CREATE INDEX erasure_digest IF NOT EXISTS FOR (n:Erasure) ON (n.organization, n.digest);
CREATE INDEX erasure_recheck IF NOT EXISTS FOR (n:Erasure) ON (n.recheckAt);
CREATE INDEX former_scope_list IF NOT EXISTS FOR (n:FormerScope) ON (n.organization);

CREATE INDEX run_by_user IF NOT EXISTS FOR (n:Run) ON (n.user);
CREATE INDEX run_by_recorder IF NOT EXISTS FOR (n:Run) ON (n.recorder);
CREATE INDEX review_by_reviewer IF NOT EXISTS FOR (n:Review) ON (n.reviewer);
CREATE INDEX review_by_user IF NOT EXISTS FOR (n:Review) ON (n.actingFor);
CREATE INDEX decision_by_decider IF NOT EXISTS FOR (n:Decision) ON (n.decider);
CREATE INDEX decision_by_user IF NOT EXISTS FOR (n:Decision) ON (n.decidedFor);
CREATE INDEX proposal_by_source IF NOT EXISTS FOR (n:Proposal) ON (n.source);
CREATE INDEX source_by_partition IF NOT EXISTS FOR (n:Source) ON (n.partition);
