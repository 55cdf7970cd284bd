from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

EXAMPLES = 5


class Status(StrEnum):
    OK = "ok"
    WARNING = "warning"
    FAILED = "failed"


@dataclass(frozen=True)
class Finding:
    """It names ids and slugs, and never a tenant's text."""

    check: str
    status: Status
    detail: str
    remedy: str | None = None


@dataclass(frozen=True)
class Report:
    healthy: bool
    findings: list[Finding]


def ok(check: str, detail: str) -> Finding:
    return Finding(check, Status.OK, detail)


def warning(check: str, detail: str, remedy: str) -> Finding:
    return Finding(check, Status.WARNING, detail, remedy)


def failed(check: str, detail: str, remedy: str) -> Finding:
    return Finding(check, Status.FAILED, detail, remedy)


def some_of(names: Sequence[str]) -> str:
    return ", ".join(names[:EXAMPLES]) + (" and more" if len(names) > EXAMPLES else "")
