"""What may leave a tenant for the platform: a rewriting that holds none of its names."""

import unicodedata
from collections.abc import Iterable, Iterator

import regex

from worklore import access, policy
from worklore.access import PLATFORM, Caller
from worklore.core.errors import PolicyViolation
from worklore.gate.statements import NAMES, Name
from worklore.graph import ById, Tx
from worklore.knowledge import Item, screening
from worklore.knowledge.models import Draft
from worklore.proposals import Check, Proposal

# In a script without spaces, each character is a word.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_WORD = regex.compile(rf"[{_UNSPACED}]|[\p{{L}}--[{_UNSPACED}]]+|\p{{N}}+", regex.V1)
_UNSEEN = regex.compile(r"[\p{M}\p{Cf}]")
_EVERY_TENANT_HAS = {"admin"}
_SHORTEST_PART = 3


def words(text: str) -> list[str]:
    """Without case, accents, punctuation or invisible characters, none of which hides a name."""
    found: list[str] = _WORD.findall(
        _UNSEEN.sub("", unicodedata.normalize("NFKD", text)).casefold()
    )
    return found


def first_named(text: str, names: Iterable[str]) -> str | None:
    """The first of the names that the text holds as whole words."""
    said = words(text)
    vocabulary, line = set(said), f" {' '.join(said)} "
    for name in names:
        parts = words(name)
        if "".join(parts) in vocabulary or (
            parts and vocabulary.issuperset(parts) and f" {' '.join(parts)} " in line
        ):
            return name
    return None


def require_opt_in(tx: Tx, source: Item) -> policy.Policy:
    """Returns the policy where the source lies."""
    scope = policy.load_scopes(tx, [source.partition.scope])[source.partition.scope]
    if not (rules := policy.at(tx, scope)).platform_contribution:
        raise PolicyViolation(
            "The organization does not contribute this knowledge to the platform. Its admins can "
            "opt in with the policy setting platformContribution.",
            rule="platformContribution",
        )
    return rules


def check(tx: Tx, caller: Caller, proposal: Proposal, draft: Draft, source: Item) -> list[Check]:
    rules = require_opt_in(tx, source).dlp_rules.blocking_everything
    # Refusing the operator's own edit would tell it whose text this is.
    if caller.organization != PLATFORM:
        screening.screen(screening.Case(draft, rules))
        if words(draft.text) == words(source.text):
            raise PolicyViolation(
                "What goes to the platform must be rewritten in general terms. Give that text.",
                field="text",
                rule="rewritten",
            )
        if name := first_named(f"{draft.text}\n{draft.key or ''}", _names(tx, caller, proposal)):
            raise PolicyViolation(
                f"The text or key holds {name!r}, a name from this organization. Rewrite it in "
                "general terms.",
                field="text",
                rule="noTenantNames",
            )
    return [
        Check(rule=rule, passed=True)
        for rule in ("platformContribution", "rewritten", "noTenantNames")
    ]


def _names(tx: Tx, caller: Caller, proposal: Proposal) -> Iterator[str]:
    """Those that the caller could look up, or a refusal would be a way to guess hidden ones.

    The approving admin sees every name, so all of them are checked before anything leaves.
    """
    everything = access.holds(caller, access.Role.ADMIN, proposal.site.lineage)
    visible = {scope.id for scope in access.subtree(tx, caller, None)}
    for one in tx.all(NAMES, ById(id=proposal.site.id)):
        if everything or one.known_in in visible:
            yield from (name for name in _spellings(one) if name not in _EVERY_TENANT_HAS)


def _spellings(one: Name) -> list[str]:
    """A person also goes by any part of their name, and an organization by its first word."""
    names = [name for name in one.names if name]
    match one.of:
        case "organization":
            parts = [word for name in names for word in words(name)[:1]]
        case "person":
            parts = words(one.names[0] or "")
        case _:
            parts = []
    return [*names, *(part for part in parts if len(part) >= _SHORTEST_PART)]
