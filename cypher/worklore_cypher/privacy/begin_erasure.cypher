CYPHER 5
// The actor's node becomes the record of its erasure. Without its natural label it is in no list.
MATCH (actor:Actor {id: $id})
MATCH (tenant:Scope {id: actor.organization})
SET tenant.erasing = [id IN coalesce(tenant.erasing, []) WHERE id <> $id] + $id
SET actor:Erasure, actor += $record, actor.erasing = true, actor.deactivatedAt = $record.requestedAt
REMOVE actor:User:Agent
FOREACH (key IN [(key)-[:KEY_OF]->(actor) | key] | DETACH DELETE key)
FOREACH (link IN [(actor)-[link:HAS_ROLE|BELONGS_TO|PROPOSED_BY|DECIDED_BY]-() | link] | DELETE link)
