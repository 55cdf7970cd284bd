"""Stored digests of ids, worked out again for the ids that the import gives.

Statements look these up across tenants. So wherever a file has a digest's ingredients, we use
those, and not the file's word for it.
"""

from collections.abc import Callable, Iterator
from types import SimpleNamespace
from typing import Any

from pydantic import TypeAdapter

from worklore.ingest.facts import wording
from worklore.knowledge.approval import fingerprint
from worklore.knowledge.drafts import draft_of
from worklore.knowledge.models import Draft, Item, KnowledgeKind, digest, values_of
from worklore.transfer.checking import at, proposal_of
from worklore.transfer.ids import DIGEST, DIGESTS, Renewal, references
from worklore.transfer.records import Link, Node, Properties
from worklore.transfer.spool import Spool, kind_of
from worklore.workflows.addresses import address, references_to
from worklore.workflows.definition import Definition

_ITEM = TypeAdapter(Item)
_ALWAYS = {
    "Knowledge": "slot",
    "Run": "slot",
    "Thread": "id",
    "EntryPoint": "address",
    "Call": "address",
    "Proposal": "vacantSlot",
}
"""Where no ingredients bear one of these out, it is replaced even if ids are kept."""

Recipe = Callable[[Spool, Node, Renewal], Iterator[str]]


class Digests:
    """Follows each recipe twice: with the file's ids, and with the new ones."""

    def __init__(self, spool: Spool, renewal: Renewal, organization: str) -> None:
        self._db = spool.db
        self._renewal = renewal
        self._salt = renewal(organization)
        self._db.execute("CREATE TABLE digests (old PRIMARY KEY, new)")
        for kind, recipe in _RECIPES.items():
            for node in spool.nodes(kind):
                with at(spool.line(node)):
                    both = recipe(spool, node, Renewal()), recipe(spool, node, renewal)
                    pairs = list(zip(*both, strict=True))
                self._db.executemany("INSERT OR IGNORE INTO digests VALUES (?, ?)", pairs)

    def of(self, record: Node | Link) -> Properties:
        """The new values of the properties that hold digests."""
        always = _ALWAYS.get(kind_of(record)) if isinstance(record, Node) else None
        return {
            name: self._new(old, name == always)
            for name, old in references(record)
            if name in DIGESTS and DIGEST.fullmatch(old)
        }

    def _new(self, old: str, always: bool) -> str:
        for (new,) in self._db.execute("SELECT new FROM digests WHERE old = ?", (old,)):
            return str(new)
        return digest(self._salt, old) if always or self._renewal.mask else old


def _of_item(spool: Spool, node: Node, renew: Renewal) -> Iterator[str]:
    item = _ITEM.validate_python(renew.properties(node))
    yield item.slot
    extracted = spool.leaving(node, "EXTRACTED_FROM")
    for link in spool.leaving(node, "INGESTED_FROM"):
        # A source's place is that of a memory, whatever kinds it holds.
        yield digest(item.place._replace(kind=KnowledgeKind.MEMORY), link.properties["name"], None)
    if extracted or item.thread or item.version > 1:
        for version in spool.before(node, "VERSION_OF"):
            if thread := version.properties.get("thread"):
                yield digest(item.partition, thread)
            if extracted:
                yield digest(item.place, wording(version.properties["text"]))


def _of_run(spool: Spool, node: Node, renew: Renewal) -> Iterator[str]:
    run = renew.properties(node)
    selves = [run[name] for name in ("recorder", "user") if name in run]
    yield digest((run["environment"], run["scope"], selves), run.get("runKey"))


def _of_proposal(spool: Spool, node: Node, renew: Renewal) -> Iterator[str]:
    proposal = proposal_of(Node(node.number, node.labels, renew.properties(node)))
    draft = draft_of(proposal.model_copy(update={"text": proposal.original_text or proposal.text}))
    if draft:
        selves = [id for id in (proposal.proposer, proposal.proposed_for) if id]
        pins = [id for id in (proposal.source_version, proposal.replaced_version) if id]
        yield draft.slot
        yield digest(selves, values_of(draft, Draft), pins, sorted(proposal.reviews))
        yield fingerprint(selves, proposal.kind, draft, proposal.replaced_version)


def _of_workflow(spool: Spool, node: Node, renew: Renewal) -> Iterator[str]:
    workflow = node.properties
    (scope,), head = spool.after(node, "IN_SCOPE"), spool.named(workflow["head"], "WorkflowVersion")
    # All that `address` reads of a caller.
    within: Any = SimpleNamespace(
        organization=renew(scope.properties["organization"]), environment=workflow["environment"]
    )
    for stored in spool.after(head, "DEFINED_BY") if head else ():
        definition = Definition.from_stored(stored.properties["json"])
        called = {step.calls for step in definition.steps if step.calls}
        for reference in sorted(called | references_to(workflow["id"], definition)):
            yield address(within, renew(reference))


_RECIPES: dict[str, Recipe] = {
    "Knowledge": _of_item,
    "Run": _of_run,
    "Proposal": _of_proposal,
    "Workflow": _of_workflow,
}
