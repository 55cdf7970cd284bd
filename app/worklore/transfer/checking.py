"""Reading a file into a spool, and refusing all that is not one self-contained organization.

The checksum only tells of accidents, since anybody can compute one. These checks do not trust it.
"""

import re
import sqlite3
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

from pydantic import TypeAdapter, ValidationError

from worklore.access import PLATFORM, Actor, ApiKey, Partition, Scope
from worklore.audit.chain import link
from worklore.audit.models import SealedEntry
from worklore.core import limits
from worklore.core.errors import WorkloreError
from worklore.core.values import Slug
from worklore.knowledge.drafts import draft_of
from worklore.knowledge.models import Item, Version
from worklore.policy import Policy
from worklore.privacy import Erasure
from worklore.proposals import Proposal
from worklore.runs.models import Review, Run
from worklore.transfer import records
from worklore.transfer.ids import DIGEST, ID, references
from worklore.transfer.records import Header, Link, Node, fault
from worklore.transfer.spool import NATURAL_LABELS, Spool, kind_of

OF_THE_SERVER = {
    "Store",
    "WriteGate",
    "Migration",
    "Platform",
    "Job",
    "DenialTally",
    "Pause",
    "Import",
    "Staged",
    "SignOn",
    "TokenAudience",
}
"""Labels that belong to no organization, and that no export holds."""

_MODELS: dict[str, TypeAdapter[Any]] = {
    "Actor": TypeAdapter(Actor),
    "ApiKey": TypeAdapter(ApiKey),
    "AuditEntry": TypeAdapter(SealedEntry),
    "Erasure": TypeAdapter(Erasure),
    "Knowledge": TypeAdapter(Item),
    "KnowledgeVersion": TypeAdapter(Version),
    "Review": TypeAdapter(Review),
    "Run": TypeAdapter(Run),
}
_SLUG = TypeAdapter[str](Slug)
# Statements find a node by these properties, so each must name something in the same file.
_ANCHORS = {
    "scope": "Scope",
    "desk": "Scope",
    "versionId": "KnowledgeVersion",
    "head": "WorkflowVersion",
}
_EVER_A_SCOPE = ("Scope", "FormerScope")
# JSON could spell an id with these, past the search for ids. No writer of ours uses them.
_ESCAPED_LETTER = re.compile(r"(?<!\\)(?:\\\\)*\\u00(?:3[0-9]|5[fF]|6|7[0-9aA])")


def load(file: BinaryIO, spool: Spool, migrations: Collection[str]) -> Header:
    lines = records.read(file)
    first, header = next(lines)
    assert isinstance(header, Header)
    if unknown := set(header.migrations).difference(migrations):
        raise fault(first, f"A newer Worklore wrote this (with {max(unknown)}). Upgrade Worklore.")
    for line, record in lines:
        assert not isinstance(record, Header)
        try:
            spool.add(line, record)
        except sqlite3.IntegrityError:
            raise fault(line, "An earlier node has this number.") from None

    with at(first):
        _require(spool.defines(header.organization, "Scope"), "The file lacks this organization.")
    twins = "SELECT max(line) FROM nodes WHERE id <> '' GROUP BY id, kind HAVING count(*) > 1"
    for (line,) in spool.db.execute(twins):
        raise fault(line, "An earlier node has this id.")
    for node in spool.nodes():
        with at(spool.line(node)):
            _check_node(spool, header.organization, node)
    for line, found in spool.links():
        with at(line):
            _check_link(spool, found)
    _check_chain(spool, header.organization, first)
    return header


@contextmanager
def at(line: int) -> Iterator[None]:
    """Blame a line for whatever its values make go wrong."""
    try:
        yield
    except ValidationError as invalid:
        error = invalid.errors(include_input=False, include_url=False)[0]
        where = ".".join(map(str, error["loc"])) or "A value"
        raise fault(line, f"{where}: {error['msg']}.") from None
    except KeyError as missing:
        raise fault(line, f"This lacks {missing}.") from None
    except (TypeError, AttributeError):
        raise fault(line, "A property has the wrong type.") from None
    except (ValueError, WorkloreError) as error:
        raise fault(line, f"{str(error).rstrip('.')}.") from None


def proposal_of(node: Node) -> Proposal:
    """Without its site, which the graph holds as a relationship."""
    nowhere = Scope.model_construct()  # type: ignore[call-arg]
    return Proposal.model_validate(node.properties | {"site": nowhere})


def _require(condition: object, cause: str) -> None:
    if not condition:
        raise ValueError(cause)


def _check_node(spool: Spool, organization: str, node: Node) -> None:
    kind, held = kind_of(node), node.properties
    _require(OF_THE_SERVER.isdisjoint(node.labels), "This belongs to a server, not an organization")
    natural = {NATURAL_LABELS.get(label, label) for label in node.labels}
    _require(natural == {kind}, "These labels do not go together")
    _require(held.keys().isdisjoint(node.binary), "A property is given twice")
    _require(held.get("organization", organization) == organization, "This is another tenant's")
    _check_spelling(node)
    if kind in _MODELS:
        _MODELS[kind].validate_python(held)

    if kind == "Partition":
        _check_partition(spool, held)
    elif "id" in held:
        shape = DIGEST if kind in ("Thread", "Source") else ID
        _require(shape.fullmatch(held["id"]), "`id` is not shaped like one")
    if kind == "AuditEntry":  # which outlives what it names
        _require("unsealed" not in held, "An exported audit entry is sealed")
        return
    for name in _ANCHORS.keys() & held.keys():
        at_platform = kind == "Proposal" and name == "desk" and held[name] == PLATFORM
        unwritten = name == "versionId" and "awaits" in held
        _require(
            at_platform or unwritten or spool.defines(held[name], _ANCHORS[name]),
            f"`{name}` names no {_ANCHORS[name]} of this file",
        )
    if "partition" in held:
        scope = Partition.parse(held["partition"]).scope
        offered = kind == "Proposal" and scope == PLATFORM
        _require(
            offered or spool.defines(scope, *_EVER_A_SCOPE), "`partition` lies outside this file"
        )
    if kind == "Scope":
        _check_scope(spool, organization, node)
    elif kind == "Proposal":
        draft = draft_of(proposal := proposal_of(node))
        _require(not draft or draft.partition == proposal.partition, "`content` lands elsewhere")
        _require("organization" in held, "A proposal names its organization")


def _check_spelling(record: Node | Link) -> None:
    for name, value in references(record):
        escaped = value.lstrip().startswith(("{", "[")) and _ESCAPED_LETTER.search(value)
        _require(not escaped, f"`{name}` spells letters or digits as escapes")


def _check_partition(spool: Spool, held: dict[str, Any]) -> None:
    partition = Partition.parse(held["id"])
    commons = f"{partition.environment}/{partition.scope}"
    _require(
        spool.defines(partition.scope, *_EVER_A_SCOPE)
        and held["address"] == f"{commons}/{partition.holder or ''}"
        and held.get("commons", commons) == commons
        and held.get("holder") == partition.holder,
        "This partition lies outside this file",
    )
    _require(isinstance(held["revision"], int), "`revision` is no number")


def _check_scope(spool: Spool, organization: str, node: Node) -> None:
    scope = Scope.model_validate(node.properties | {"lineage": ()})
    Policy.model_validate_json(scope.policy or "{}")
    _SLUG.validate_python(scope.slug)
    top, above = scope.id == organization, scope.path.rpartition("/")[0]
    _require(set(node.labels) == {"Scope", scope.level.title()}, "Its labels and level differ")
    _require(top == (scope.level == "ORGANIZATION"), "A file holds one organization")
    _require(scope.path.count("/") < limits.SCOPE_DEPTH, "This scope lies too deep")
    # A path is longer than its parent's, so the tree has no cycle.
    parents = [(kind_of(one), one.properties.get("path")) for one in spool.after(node, "CHILD_OF")]
    _require(
        not (parents or above) if top else parents == [("Scope", above)],
        "A scope has one parent, whose path its own continues",
    )


def _check_link(spool: Spool, found: Link) -> None:
    _require(found.type != "STAGES", "This belongs to a server, not an organization")
    _check_spelling(found)
    numbers = [end for end in (found.source, found.target) if isinstance(end, int)]
    ends = [spool.node(number) for number in numbers]
    for number, end in zip(numbers, ends, strict=True):
        _require(end, f"The file has no node {number}")
    if found.type == "CHILD_OF":
        _require(all(end and kind_of(end) == "Scope" for end in ends), "Only scopes have parents")
    if found.type == "INGESTED_FROM":
        _require(spool.defines(found.properties["source"], "Source"), "`source` is not in the file")


def in_sequence(spool: Spool) -> Iterator[Node]:
    """The audit entries, in the order of their chain."""
    spool.db.execute("CREATE TABLE IF NOT EXISTS sequence (number INTEGER PRIMARY KEY, position)")
    rows = ((node.number, node.properties["position"]) for node in spool.nodes("AuditEntry"))
    spool.db.executemany("INSERT OR IGNORE INTO sequence VALUES (?, ?)", rows)
    for (number,) in spool.db.execute("SELECT number FROM sequence ORDER BY position"):
        if node := spool.node(number):
            yield node


def _check_chain(spool: Spool, organization: str, first: int) -> None:
    position, hash = 0, ""
    for entry in in_sequence(spool):
        position, hash = position + 1, link(hash, entry.properties)
        if (entry.properties["position"], entry.properties.get("hash")) != (position, hash):
            raise fault(spool.line(entry), "The audit log's hash chain breaks at this entry.")
    ends = list(spool.nodes("AuditChain"))
    if [end.properties for end in ends] != [
        {"id": organization, "position": position, "hash": hash}
    ]:
        line = spool.line(ends[-1]) if ends else first
        raise fault(line, "The audit log does not end where its chain says.")
