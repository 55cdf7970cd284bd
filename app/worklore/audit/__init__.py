"""The audit log: who changed what, and when. Entries hold ids, never text."""

from worklore.audit.chain import moved, seal, seal_some, waiting
from worklore.audit.feed import Change, ChangeTopic, Cursors, Place, changes, tombstones
from worklore.audit.log import page, purge, record, record_denial
from worklore.audit.models import AuditEntry, Filter
from worklore.audit.verifying import AuditProblem, Verification, verify

__all__ = [
    "AuditEntry",
    "AuditProblem",
    "Change",
    "ChangeTopic",
    "Cursors",
    "Filter",
    "Place",
    "Verification",
    "changes",
    "moved",
    "page",
    "purge",
    "record",
    "record_denial",
    "seal",
    "seal_some",
    "tombstones",
    "verify",
    "waiting",
]
