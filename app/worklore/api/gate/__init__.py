"""The gate: proposals and decisions, recommendations, and lineage."""

import strawberry

from worklore.api.gate.inbox import InboxQueries
from worklore.api.gate.lineage import LineageMutations, LineageQueries
from worklore.api.gate.recommendations import RecommendationMutations, RecommendationQueries
from worklore.api.gate.writes import ProposalMutations


@strawberry.type
class GateQueries(InboxQueries, LineageQueries, RecommendationQueries):
    pass


@strawberry.type
class GateMutations(LineageMutations, ProposalMutations, RecommendationMutations):
    pass
