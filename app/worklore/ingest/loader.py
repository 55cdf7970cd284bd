"""Loads as the API sees them. Reading, the chat model and embedding run outside transactions."""

import base64
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from io import BytesIO
from typing import Any, NoReturn, TypeVar

from worklore import access, readers
from worklore.access import Caller, Credentials
from worklore.core.errors import InvalidInput, LimitExceeded, WorkloreError
from worklore.core.values import parse
from worklore.graph import Graph, WriteTx
from worklore.ingest import facts
from worklore.ingest.facts import Turn
from worklore.ingest.models import Part, Target, Upload
from worklore.ingest.origins import FilePart
from worklore.ingest.syncing import check, sync
from worklore.knowledge import Item
from worklore.policy.naming import admit_writer
from worklore.providers import Chat, Embedder
from worklore.readers import Counts
from worklore.recall import Composer, Request

T = TypeVar("T")

UPLOAD_PIECES = 100_000
_KNOWN_FACTS = 30


class _Accepted(Exception):
    """Ends a dry run, and rolls back the guest that identifying its caller may have created."""


@dataclass(frozen=True)
class Loader:
    graph: Graph
    embedder: Embedder
    composer: Composer
    chat: Chat | None
    credentials: Credentials

    def part(self, part: FilePart) -> Counts:
        if part.extract and self.chat is None:
            raise InvalidInput(
                "This server has no language model. Leave that out, or ask the operator to set "
                "WORKLORE_CHAT_URL and WORKLORE_CHAT_MODEL.",
                field="extract",
            )
        if part.dry_run:
            with suppress(_Accepted):
                self._write(_rehearse, part)
            return Counts()
        counts, unread = self._write(sync, self.embedder, part)
        if part.extract and self.chat:
            for window in facts.windows([Turn(*turn) for turn in unread]):
                counts += self._extract(self.chat, part, window)
        return counts

    def upload(self, upload: Upload) -> tuple[Counts, list[str]]:
        """Read a whole file and load it. Also returns notes on what was left out."""
        caller = self.graph.read(lambda tx: access.identify(tx, self.credentials))
        target = {name: getattr(upload, name) for name in Target.model_fields}

        def send(part: readers.Part, fields: dict[str, Any]) -> Counts:
            user = part.user
            acting = user and caller.actor.is_agent and not caller.represented
            credentials = replace(self.credentials, user=user) if acting else self.credentials
            try:
                return replace(self, credentials=credentials).part(parse(FilePart, target | fields))
            except WorkloreError as error:
                error.message, error.field = part.explain(error.message, error.field), None
                raise

        with readers.Spool(UPLOAD_PIECES) as spool:
            _read(spool, upload)
            ((source, counts),) = readers.load(spool, send, dry_run=upload.dry_run).items()
            return counts, spool.notes[source]

    def _write(self, service: Callable[..., T], *args: object) -> T:
        return self.graph.write(lambda tx: service(tx, admit_writer(tx, self.credentials), *args))

    def _extract(self, chat: Chat, part: Part, window: list[Turn]) -> Counts:
        here = window[0].item
        said = "\n".join(turn.item.text for turn in window)[: facts.WINDOW_CHARACTERS]
        # Private items stay out of a prompt whose answer others will read.
        known = [
            item.text
            for item in self._recall(here, said)
            if item.partition.holder in (None, here.partition.holder)
            and item.binding in (None, here.binding)
            and len(item.text) < 500
        ]
        found = facts.ask(chat, window, known[:_KNOWN_FACTS])
        for index, fact in enumerate(found):
            wordings = {facts.wording(item.text) for item in self._recall(here, fact.text)}
            found[index] = fact._replace(known=facts.wording(fact.text) in wordings)
        return self._write(facts.keep, self.embedder, part, window, found)

    def _recall(self, here: Item, query: str) -> list[Item]:
        """What the caller knows of this where `here` lies, other than turns of conversations."""
        request = Request(
            scope=here.partition.scope,
            query=query,
            session=here.session,
            run_key=here.run_key,
            documents=(here.document,) if here.document else (),
            budget=1_000_000,
            limit=300,
        )
        view = self.graph.read(self.composer.recall(self.credentials, request).read).finish()
        served = [*(one.item for one in view.items), *(rule for rule, _ in view.guidelines)]
        return [item for item in served if not item.thread]


def _rehearse(tx: WriteTx, caller: Caller, part: FilePart) -> NoReturn:
    check(tx, caller, part)
    raise _Accepted


def _read(spool: readers.Spool, upload: Upload) -> None:
    field = "contentBase64" if upload.content is None else "content"
    try:
        if upload.content is None:
            encoded = "".join((upload.content_base64 or "").split())
            content, encoding = base64.b64decode(encoded, validate=True), upload.encoding
        else:
            content, encoding = upload.content.encode(), None
    except ValueError:
        valid = "base64" if upload.content is None else "Unicode"
        raise InvalidInput(f"Is not valid {valid}.", field=field) from None
    options = readers.Options(
        upload.format, encoding, upload.text_columns, upload.day_first, upload.allow_empty
    )
    try:
        spool.add(upload.source, upload.source, BytesIO(content), options)
    except readers.Unreadable as error:
        refusal = LimitExceeded if isinstance(error, readers.TooLarge) else InvalidInput
        raise refusal(str(error)) from None
