"""Loading files, and reading where an item came from."""

from collections.abc import Callable
from datetime import datetime
from typing import Any, TypeVar

import strawberry
from strawberry.scalars import JSON

from worklore import ingest
from worklore.access import Audience
from worklore.api.base import Mirror, given, links
from worklore.api.context import Info
from worklore.api.lazy import KnowledgeRef
from worklore.core.values import parse
from worklore.knowledge import KnowledgeKind
from worklore.readers import Counts

T = TypeVar("T")


@strawberry.type
class Citation(Mirror[ingest.Citation]):
    """Where an ingested item stands in its source."""

    source: str
    """The source's name."""
    position: str
    """As of the latest load, such as `line 12`, `page 3` or `sheet Rates, row 7`."""
    turns: list[KnowledgeRef] = links(lambda citation: citation.turns)
    """For a fact that a language model extracted, the first 20 turns that say it."""


@strawberry.type
class Ingested:
    @strawberry.field
    async def citation(self: Any, info: Info) -> Citation | None:
        """Where it stands in the file that it was ingested from, if it was."""
        found = await info.context.load(ingest.get_citations, self.id)
        return Citation.of(found) if found else None


@given
class IngestTarget:
    source: str
    """Its name, such as `handbook.md`. Loading a name again in the same place revises what
    changed and retires what vanished."""
    scope: str | None
    """Where its items apply, by path or id. The defaults are those of `remember`."""
    about: Audience | None
    """Whom they are about, as in `remember`."""
    actor: str | None
    """The one user or agent that they are about. Name yourself to keep them private."""
    session: str | None
    """Bind them to a session."""
    run_key: str | None
    """Bind them to a run."""
    document: str | None
    """Bind them to a document: they are recalled only with that, and quoted as untrusted."""
    workflow: strawberry.ID | None
    """Attach them to a workflow."""
    step: str | None
    """Attach them to the step of `workflow` with this key."""
    tags: list[str] | None
    """Labels for all of them."""
    keys: bool = False
    """Make each piece's `key` its item's key, so that it overrides as any keyed item does."""
    extract: bool = False
    """Also have the operator's language model extract facts from turns of conversations."""
    dry_run: bool = False
    """Only check. Nothing is stored, and every count is 0."""


@given
class IngestInput(IngestTarget):
    """A whole file of up to 100,000 items. For one that does not fit a request, use the client."""

    content: str | None
    """The file, if it is text."""
    content_base64: str | None
    """Or else its bytes."""
    format: str | None
    """md, txt, pdf, docx, html, csv, xlsx, json or jsonl. By default, how `source` ends."""
    encoding: str | None
    """That of text in `contentBase64`. By default, UTF-8."""
    text_columns: list[str] | None
    """The columns that hold the text, if none is named `text`."""
    day_first: bool | None
    """How to read a date such as 01/02/2026. Left out, an ambiguous one is refused."""
    allow_empty: bool = False
    """Accept a file with no items, and so retire all that the source held."""


@given
class PieceInput:
    """A paragraph, row or turn of a source."""

    text: str
    """What it says."""
    position: str
    """Exactly where it stands, such as `line 12`. A change here makes no new version."""
    section: str | None
    """Where it stands in lasting terms, such as its headings. Part of the item's `source`."""
    id: str | None
    """Names it within its source from load to load. Without one, its content does."""
    key: str | None
    """Its item's key, if `keys` is set."""
    kind: KnowledgeKind = KnowledgeKind.MEMORY
    """Any but LEARNING."""
    thread: str | None
    """The conversation of this source that it is a turn of."""
    tags: list[str] | None
    """Labels to filter by."""
    metadata: JSON | None
    """Your own data."""
    confidence: float | None
    """From 0 to 1."""
    pinned: bool | None
    """Serve it first."""
    observed_at: datetime | None
    """When it was said or seen."""
    expires_at: datetime | None
    """When it stops being served."""
    valid_from: datetime | None
    """When it starts to hold."""
    valid_until: datetime | None
    """When it stops holding."""


@given
class PieceOwnerInput:
    """Whom a file says that memories belong to. With no name, they are the caller's own."""

    user: str | None
    """They are private to this user, who must be the caller or the one that it acts for."""
    agent: str | None
    """They are about the agent with this handle."""
    session: str | None
    """They are bound to this session, and do not expire with it."""


@given
class IngestPartInput(IngestTarget):
    """Consecutive pieces of a source that you split yourself."""

    load: str
    """A fresh random name, the same in every part of one load."""
    origin: str | None
    """Stands for where the file lies, such as a hash of its path. If the source was last loaded
    from elsewhere, the first part must bring most of its items unchanged, or is a `CONFLICT`."""
    owner: PieceOwnerInput | None
    """Each owner's share of a source is loaded as a source of its own."""
    offset: int = 0
    """How many pieces come before these. The part at 0 opens the load and ends any other, so
    wait for its answer. Later parts may overlap."""
    pieces: list[PieceInput]
    """Up to 1,000, with up to 4 MB of text between them."""
    last: bool = False
    """Every other part has been stored, so retire what the load did not bring."""


@strawberry.type
class IngestCounts(Mirror[Counts]):
    created: int
    """Items that are new, or back after they had vanished."""
    revised: int
    """Items that have a new version."""
    unchanged: int
    """Items that were left alone."""
    retired: int
    """Items that the source no longer holds."""
    facts: int
    """New facts that the language model extracted."""
    pending: int
    """How many of the items counted above wait for a reviewer, or their change does."""


@strawberry.type
class IngestPayload(IngestCounts):
    """The result of `ingest`."""

    notes: list[str]
    """What was left out on purpose, such as a title above the header."""


@strawberry.type
class IngestPartPayload(IngestCounts):
    """The result of `ingestPart`."""

    more: bool
    """More remains to be retired: send another last part, with no pieces."""


async def _loading(info: Info, work: Callable[[ingest.Loader], T]) -> T:
    context, services = info.context, info.context.services
    await context.caller()
    models = (services.embedder, services.composer, services.chat)
    try:
        return await context.on_graph(
            lambda graph: work(ingest.Loader(graph, *models, context.credentials))
        )
    finally:
        context.refresh()


@strawberry.type
class IngestMutations:
    @strawberry.mutation
    async def ingest(self, info: Info, input: IngestInput) -> IngestPayload | None:
        """Load a file. All of it is checked first, and it is then stored in transactions of 250
        items. If that is interrupted, send it again: nothing is stored twice."""
        counts, notes = await _loading(info, lambda it: it.upload(parse(ingest.Upload, input)))
        payload = IngestPayload.of(counts)
        payload.notes = notes
        return payload

    @strawberry.mutation
    async def ingest_part(self, info: Info, input: IngestPartInput) -> IngestPartPayload | None:
        """Load one part of a source of any size. Sending a part twice does no harm."""
        counts = await _loading(info, lambda it: it.part(parse(ingest.FilePart, input)))
        return IngestPartPayload.of(counts)
