"""What is looked for, what is done about it, and what is found."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Annotated, NamedTuple

from pydantic import AfterValidator

from worklore.core.values import Input, Slug, at_most
from worklore.policy.dlp import custom


class DataClass(StrEnum):
    CREDENTIALS = "CREDENTIALS"
    PAYMENT_CARDS = "PAYMENT_CARDS"
    NATIONAL_IDS = "NATIONAL_IDS"
    BANK_ACCOUNTS = "BANK_ACCOUNTS"
    EMAILS = "EMAILS"
    PHONES = "PHONES"
    CUSTOM = "CUSTOM"


class DlpAction(StrEnum):
    """What happens to a write that holds sensitive data. Each is stricter than the one before."""

    ALLOW = "ALLOW"
    """It is stored as it is."""
    REDACT = "REDACT"
    """It is stored with a marker in place of the data."""
    APPROVE = "APPROVE"
    """It waits for a reviewer. A private write, which no reviewer may read, is refused."""
    BLOCK = "BLOCK"
    """It is refused with POLICY_VIOLATION."""


_STRICTNESS = {action: rank for rank, action in enumerate(DlpAction)}


def strictest(actions: Iterable[DlpAction]) -> DlpAction:
    return max(actions, key=_STRICTNESS.__getitem__, default=DlpAction.ALLOW)


class DlpActions(Input):
    credentials: DlpAction = DlpAction.BLOCK
    payment_cards: DlpAction = DlpAction.BLOCK
    national_ids: DlpAction = DlpAction.BLOCK
    bank_accounts: DlpAction = DlpAction.ALLOW
    emails: DlpAction = DlpAction.ALLOW
    phones: DlpAction = DlpAction.ALLOW


class DlpPattern(Input):
    name: Slug
    pattern: Annotated[str, at_most(custom.PATTERN_BYTES), AfterValidator(custom.checked)]
    action: DlpAction = DlpAction.BLOCK


class Finding(NamedTuple):
    """Where something is, and never what it is, so a finding is safe to show and to log."""

    data_class: DataClass
    action: DlpAction
    start: int
    end: int
    """Counted in characters of the text as it was given, from 0, with the end left out."""
    pattern: str | None = None
    """The name of the custom pattern that matched."""
    path: str = ""
    """Inside JSON, the way to the string, number or key: `.customer.cards[0]`."""

    @property
    def name(self) -> str:
        return self.pattern or self.data_class.value
