"""Proposals as records: storing them, who reads them, and the inbox. `gate` gives them meaning."""

from worklore.proposals.models import (
    Check,
    Decision,
    Evaluation,
    Filing,
    Proposal,
    ProposalKind,
    ProposalState,
    Staleness,
)
from worklore.proposals.reading import (
    InboxFilter,
    count,
    evaluation_shown_to,
    evaluations,
    get_proposals,
    inbox,
    may_read,
    overseen,
    shown_to,
)
from worklore.proposals.store import close, create, create_all, lock, redact, twin, twins

__all__ = [
    "Check",
    "Decision",
    "Evaluation",
    "Filing",
    "InboxFilter",
    "Proposal",
    "ProposalKind",
    "ProposalState",
    "Staleness",
    "close",
    "count",
    "create",
    "create_all",
    "evaluation_shown_to",
    "evaluations",
    "get_proposals",
    "inbox",
    "lock",
    "may_read",
    "overseen",
    "redact",
    "shown_to",
    "twin",
    "twins",
]
