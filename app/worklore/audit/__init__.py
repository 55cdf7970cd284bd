"""The audit log: who changed what, and when. Entries hold ids, never text."""

from worklore.audit.log import page, record
from worklore.audit.models import AuditEntry

__all__ = ["AuditEntry", "page", "record"]
