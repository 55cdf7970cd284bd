from worklore.audit.models import AuditEntry
from worklore.core.values import Input
from worklore.graph import Read, Write


class RecordParams(Input):
    entry: AuditEntry


class PageParams(Input):
    organization: str
    scope: str
    environment: str
    reader: str
    before: str
    limit: int


RECORD = Write("audit/record", params=RecordParams, row=str)
PAGE = Read("audit/page", params=PageParams, row=AuditEntry)
