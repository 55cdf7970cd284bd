"""Apart from `__init__`, because the type of an item imports this package too."""

import strawberry

from worklore.api.upkeep.compaction import CompactionMutations, CompactionQueries
from worklore.api.upkeep.consolidation import ConsolidationMutations
from worklore.api.upkeep.queue import QueueMutations, QueueQueries


@strawberry.type
class UpkeepQueries(CompactionQueries, QueueQueries):
    pass


@strawberry.type
class UpkeepMutations(CompactionMutations, ConsolidationMutations, QueueMutations):
    pass
