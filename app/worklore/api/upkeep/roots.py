"""Apart from `__init__`, because the type of an item imports this package too."""

import strawberry

from worklore.api.upkeep.consolidation import ConsolidationMutations
from worklore.api.upkeep.queue import QueueMutations, QueueQueries


@strawberry.type
class UpkeepQueries(QueueQueries):
    pass


@strawberry.type
class UpkeepMutations(ConsolidationMutations, QueueMutations):
    pass
