"""The composed view: what belongs in one context, ranked, packed and ready for a model."""

from worklore.recall.composer import Composer
from worklore.recall.history import Comparison, ViewChange, ViewChangeKind, view_changes
from worklore.recall.models import (
    Composition,
    Dispute,
    Omission,
    OmissionReason,
    Request,
    ScoreParts,
    Served,
    Victory,
)
from worklore.recall.scheduling import serve

__all__ = [
    "Comparison",
    "Composer",
    "Composition",
    "Dispute",
    "Omission",
    "OmissionReason",
    "Request",
    "ScoreParts",
    "Served",
    "Victory",
    "ViewChange",
    "ViewChangeKind",
    "serve",
    "view_changes",
]
