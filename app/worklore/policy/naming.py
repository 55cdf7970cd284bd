"""DLP over names and settings, which are stored exactly as given or not at all."""

from typing import Any

from worklore import access
from worklore.access import Caller, Credentials
from worklore.access.identity import USER_HEADER
from worklore.graph import Tx, WriteTx
from worklore.policy import dlp
from worklore.policy.inheritance import at, load_scopes

_AS_AN_ID = {"handle", USER_HEADER, "slug"}
"""Here a long number is somebody's id, even if it happens to pass for a card's."""


def screen_names(tx: Tx, scope: str, **given: Any) -> None:
    """Each argument is an input's field, and holds text or JSON.

    A `name` is for people to read, so anything that policy does not allow refuses it. The rest must
    say exactly whom or what they mean, often by an address, so only what is blocked refuses them.
    """
    if not (given := {field: value for field, value in given.items() if value}):
        return
    rules = at(tx, load_scopes(tx, [scope])[scope]).dlp_rules
    for field, value in given.items():
        scanned = dlp.scan_json(value, rules, called="id" if field in _AS_AN_ID else "")
        dlp.enforce(scanned, field, reviewable=field != "name", redactable=field != "name")


def admit_writer(tx: WriteTx, credentials: Credentials) -> Caller:
    """Identify a writer. If that creates a guest, their handle is screened like any other."""
    caller = access.identify_writer(tx, credentials)
    if caller.newcomer and caller.represented:
        screen_names(tx, caller.organization, **{USER_HEADER: caller.represented.handle})
    return caller
