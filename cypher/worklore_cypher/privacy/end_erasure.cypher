CYPHER 5
// Its voices on knowledge stay, under the id that no longer leads to anybody.
MATCH (actor:Erasure {id: $id})
MATCH (tenant:Scope {id: actor.organization})
SET tenant.erasing = [id IN tenant.erasing WHERE id <> $id]
FOREACH (link IN [(actor)-[link:!JUDGED&!MENTIONED_IN]-() | link] | DELETE link)
REMOVE actor:Actor
SET actor = $record
