"""The composed view: what belongs in one context, ranked, packed and ready for a model."""

from worklore.recall.composer import Composer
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

__all__ = [
    "Composer",
    "Composition",
    "Dispute",
    "Omission",
    "OmissionReason",
    "Request",
    "ScoreParts",
    "Served",
    "Victory",
]
