"""Writing, listing and removing items."""

from datetime import datetime
from typing import Annotated, Any

import typer

from worklore.cli.inputs import (
    AsOf,
    Id,
    Limit,
    Yes,
    given,
    json_value,
    scope_option,
    text_or_stdin,
    time_option,
)
from worklore.cli.registry import Panel, command
from worklore.cli.session import Session
from worklore.cli.text import counted, opening, words
from worklore.client.calls.knowledge import Audience, Kind, Knowledge, Status

Tags = Annotated[list[str] | None, typer.Option("--tag", help="A label. Repeat it for more.")]
Confidence = Annotated[float | None, typer.Option(help="From 0 to 1.")]
Pinned = Annotated[bool | None, typer.Option("--pin/--unpin", help="Serve it first.")]
Source = Annotated[str | None, typer.Option(help="Where it came from.")]
Metadata = Annotated[str | None, typer.Option(help="Your own JSON, or @file.")]
Overrides = Annotated[list[str] | None, typer.Option(help="The id of an item that it hides.")]
Observed = Annotated[datetime | None, time_option("When it was said or seen.")]
ValidFrom = Annotated[datetime | None, time_option("When it starts to apply.")]
ValidUntil = Annotated[datetime | None, time_option("When it stops applying.")]
Expires = Annotated[datetime | None, time_option("When it stops being served.")]


@command(Panel.KNOWLEDGE)
def remember(
    cli: Session,
    text: Annotated[str, typer.Argument(help="What to keep, or - for standard input.")],
    scope: Annotated[str | None, scope_option("Where it applies.")] = None,
    kind: Annotated[Kind, typer.Option(case_sensitive=False, help="What it is.")] = "MEMORY",
    key: Annotated[str | None, typer.Option(help="The question that it answers.")] = None,
    about: Annotated[
        Audience | None, typer.Option(case_sensitive=False, help="Whom it is for.")
    ] = None,
    actor: Annotated[str | None, typer.Option(help="The one actor that it is about.")] = None,
    session: Annotated[str | None, typer.Option(help="Bind it to a session.")] = None,
    run_key: Annotated[str | None, typer.Option(help="Bind it to a run.")] = None,
    document: Annotated[str | None, typer.Option(help="Bind it to a document.")] = None,
    thread: Annotated[str | None, typer.Option(help="The conversation that it is in.")] = None,
    workflow: Annotated[str | None, typer.Option(help="Attach it to a workflow, by id.")] = None,
    step: Annotated[str | None, typer.Option(help="Attach it to one step of that.")] = None,
    tags: Tags = None,
    confidence: Confidence = None,
    pinned: Pinned = None,
    source: Source = None,
    metadata: Metadata = None,
    overrides: Overrides = None,
    observed: Observed = None,
    valid_from: ValidFrom = None,
    valid_until: ValidUntil = None,
    expires: Expires = None,
) -> None:
    """Store an item. Using a --key again in one place revises that item."""
    details = _content(tags, confidence, pinned, source, metadata, overrides, observed, expires)
    details |= given(scope=scope, kind=kind, key=key, about=about, actor=actor, thread=thread)
    details |= given(session=session, run_key=run_key, document=document)
    details |= given(workflow=workflow, step=step, valid_from=valid_from, valid_until=valid_until)
    _report(cli, "Stored", cli.lore.remember(text_or_stdin(text), **details))


@command(Panel.KNOWLEDGE)
def revise(
    cli: Session,
    id: Id,
    text: Annotated[str | None, typer.Argument(help="New text, or - for standard input.")] = None,
    expect_version: Annotated[int | None, typer.Option(help="Fail at any other version.")] = None,
    tags: Tags = None,
    confidence: Confidence = None,
    pinned: Pinned = None,
    source: Source = None,
    metadata: Metadata = None,
    overrides: Overrides = None,
    observed: Observed = None,
    valid_from: ValidFrom = None,
    valid_until: ValidUntil = None,
    expires: Expires = None,
) -> None:
    """Append a version to an item. What you leave out stays."""
    changes = _content(tags, confidence, pinned, source, metadata, overrides, observed, expires)
    changes |= given(valid_from=valid_from, valid_until=valid_until)
    text = text and text_or_stdin(text)
    _report(cli, "Revised", cli.lore.revise(id, text, expected_version=expect_version, **changes))


@command(Panel.KNOWLEDGE)
def retire(
    cli: Session, id: Id, reason: Annotated[str | None, typer.Option(help="Why.")] = None
) -> None:
    """Take an item out of recall. `unretire` undoes it."""
    item = cli.lore.retire(id, reason)
    cli.say(item, f"Retired {item.id}.")


@command(Panel.KNOWLEDGE)
def unretire(cli: Session, id: Id) -> None:
    """Bring a retired item back."""
    _report(cli, "Restored", cli.lore.restore(id))


@command(Panel.KNOWLEDGE)
def forget(
    cli: Session, ids: Annotated[list[str], typer.Argument(help="Their ids.")], yes: Yes = False
) -> None:
    """Destroy items for good, with their history."""
    cli.confirm(f"Destroy {counted(len(ids), 'item')} for good?", yes)
    count = cli.lore.forget(*ids)
    cli.say({"count": count}, f"Forgot {counted(count, 'item')}.")


@command(Panel.KNOWLEDGE)
def settle(
    cli: Session,
    winner: Annotated[str, typer.Option(help="The id of the item to go on serving.")],
    loser: Annotated[str, typer.Option(help="The id of the item to hide.")],
) -> None:
    """Confirm that two items conflict, so that only one is served."""
    settled = cli.lore.confirm_conflict(winner=winner, loser=loser)
    cli.say(settled, f"{settled.loser.id} now gives way to {settled.winner.id}.")


@command(Panel.KNOWLEDGE, "list")
def list_items(
    cli: Session,
    scope: Annotated[str, scope_option("The scope that holds them.")],
    kind: Annotated[
        list[Kind] | None, typer.Option(case_sensitive=False, help="Only these kinds.")
    ] = None,
    status: Annotated[
        list[Status] | None, typer.Option(case_sensitive=False, help="By default, active.")
    ] = None,
    key: Annotated[str | None, typer.Option(help="Only this key.")] = None,
    containing: Annotated[str | None, typer.Option("--words", help="Only with these.")] = None,
    tags: Tags = None,
    as_of: AsOf = None,
    limit: Limit = 50,
) -> None:
    """List a scope's own items, newest first."""
    items = cli.lore.knowledge(
        scope, kinds=kind, statuses=status, key=key, tags=tags, words=containing, as_of=as_of
    )
    cli.listing(items, {"ID": lambda item: item.id, "Item": _summary}, limit)


@command(Panel.KNOWLEDGE)
def show(cli: Session, id: Id) -> None:
    """Show one item in full."""
    item = cli.lore.get(id)
    fields = {words(name).capitalize(): getattr(item, name) for name in item.__struct_fields__}
    named = {name: words(fields[name]) for name in ("Kind", "Status", "About")}
    cli.record(item, fields | named)


@command(Panel.KNOWLEDGE)
def history(cli: Session, id: Id, limit: Limit = 50) -> None:
    """List an item's versions, newest first."""
    cli.listing(
        cli.lore.history(id),
        {
            "Version": lambda version: version.number,
            "When": lambda version: version.created_at,
            "Author": lambda version: version.author,
            "Text": lambda version: version.text,
            "Tags": lambda version: version.tags,
        },
        limit,
    )


def _content(
    tags: Tags,
    confidence: Confidence,
    pinned: Pinned,
    source: Source,
    metadata: Metadata,
    overrides: Overrides,
    observed: Observed,
    expires: Expires,
) -> Any:
    content = given(tags=tags, confidence=confidence, pinned=pinned, source=source)
    content |= given(overrides=overrides, observed_at=observed, expires_at=expires)
    return content | ({} if metadata is None else {"metadata": json_value(metadata, "--metadata")})


def _summary(item: Knowledge) -> str:
    """One column, because an id leaves a narrow terminal room for no more."""
    marks = [
        words(value) for value in (item.kind, item.status) if value not in ("MEMORY", "ACTIVE")
    ]
    marks += [f"key {item.key}"] if item.key else []
    marks += [f"about {item.actor}"] if item.actor else []
    text = opening(item.text, 300)
    return f"({', '.join(marks)}) {text}" if marks else text


def _report(cli: Session, done: str, item: Knowledge) -> None:
    if item.status == "PENDING":
        cli.say(item, f"{item.id} waits for a reviewer of {item.scope}.")
    else:
        private = " It is private." if item.private else ""
        cli.say(item, f"{done} {item.id} in {item.scope}, at version {item.version}.{private}")
