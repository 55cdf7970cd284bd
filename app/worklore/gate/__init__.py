"""From reviewed runs to learnings, from one scope to a wider one, and the trail that it leaves."""

from worklore.gate.deciding import decide, decide_all, withdraw
from worklore.gate.evaluating import CHECKS
from worklore.gate.evidence import Tally
from worklore.gate.inputs import (
    Acceptance,
    NewChange,
    NewLearning,
    NewPromotion,
    Offer,
    Ruling,
    Rulings,
)
from worklore.gate.likeness import Matcher
from worklore.gate.lineage import Edge, Landmark, Lineage, LineageDirection, LineageKind, lineage
from worklore.gate.offering import evaluations, propose_items
from worklore.gate.patterns import Recommendation, RecommendationKind
from worklore.gate.proposing import propose_change, propose_learning, propose_promotion
from worklore.gate.provenance import clear_flag, flagged, provenances
from worklore.gate.recommending import Wording, accept, recommendation, recommendations, word
from worklore.gate.statements import Provenance
from worklore.knowledge.drafts import draft_of

__all__ = [
    "CHECKS",
    "Acceptance",
    "Edge",
    "Landmark",
    "Lineage",
    "LineageDirection",
    "LineageKind",
    "Matcher",
    "NewChange",
    "NewLearning",
    "NewPromotion",
    "Offer",
    "Provenance",
    "Recommendation",
    "RecommendationKind",
    "Ruling",
    "Rulings",
    "Tally",
    "Wording",
    "accept",
    "clear_flag",
    "decide",
    "decide_all",
    "draft_of",
    "evaluations",
    "flagged",
    "lineage",
    "propose_change",
    "propose_items",
    "propose_learning",
    "propose_promotion",
    "provenances",
    "recommendation",
    "recommendations",
    "withdraw",
    "word",
]
