"""`recall` and `explain`."""

from collections.abc import Callable
from typing import Annotated

import typer

from worklore.cli.inputs import AsOf, given, scope_option
from worklore.cli.registry import Panel, command
from worklore.cli.session import Session
from worklore.cli.text import counted, opening, words
from worklore.client.calls.knowledge import Kind, Snippet
from worklore.client.calls.recall import ExplainedItem, Standpoint, Victory

Show = Callable[[Session, str | None, Standpoint], None]

_CAUSES = {
    "AGE": "newer",
    "ATTACHMENT": "attached more closely",
    "AUDIENCE": "about somebody more specific",
    "AUTHORITY": "more authoritative",
    "BINDING": "bound to this run or session",
    "DISTANCE": "nearer",
    "KIND": "a stronger kind",
}


def _view_command(show: Show) -> Show:
    """Both commands take the same options."""

    def run(
        cli: Session,
        query: Annotated[list[str] | None, typer.Argument(help="What to rank by.")] = None,
        scope: Annotated[str | None, scope_option("Where you stand.")] = None,
        budget: Annotated[int | None, typer.Option(help="The most tokens for the items.")] = None,
        limit: Annotated[int, typer.Option(help="The most items.")] = 20,
        kind: Annotated[
            list[Kind] | None, typer.Option(case_sensitive=False, help="Only these kinds.")
        ] = None,
        tag: Annotated[list[str] | None, typer.Option(help="Only items with all these.")] = None,
        session: Annotated[str | None, typer.Option(help="Add this session's items.")] = None,
        run_key: Annotated[str | None, typer.Option(help="Add this run's items.")] = None,
        document: Annotated[list[str] | None, typer.Option(help="Add a document's items.")] = None,
        agent: Annotated[str | None, typer.Option(help="See what this agent would.")] = None,
        workflow: Annotated[str | None, typer.Option(help="Add a workflow's items, by id.")] = None,
        step: Annotated[str | None, typer.Option(help="Add those of one of its steps.")] = None,
        as_of: AsOf = None,
    ) -> None:
        where = given(scope=scope, budget=budget, limit=limit, agent=agent, workflow=workflow)
        where |= given(session=session, run_key=run_key, documents=document, step=step)
        where |= given(filter=given(kinds=kind, tags=tag) or None, as_of=as_of)
        show(cli, " ".join(query) if query else None, where)

    run.__doc__ = show.__doc__
    command(Panel.KNOWLEDGE, show.__name__)(run)
    return show


@_view_command
def recall(cli: Session, query: str | None, where: Standpoint) -> None:
    """Print the prompt that a model would be given here."""
    if cli.json:
        cli.say(cli.lore.recall(query, **where), "")
    elif prompt := cli.lore.prompt(query, **where):
        cli.say(prompt, prompt.removesuffix("\n"))
    else:
        cli.note("Nothing is recalled here. `worklore explain` shows what was left out.")


@_view_command
def explain(cli: Session, query: str | None, where: Standpoint) -> None:
    """Show why each item is served, what it hides, and what was left out."""
    view = cli.lore.explain(query, **where)
    lines = [f"Path: {' < '.join(map(str, view.path))}"]
    for rule in view.guideline_explanations:
        lines += ["", *_entry("[rule]", rule.knowledge, rule.victories)]
    numbers = {item.knowledge.id: f"[{n}]" for n, item in enumerate(view.items, 1)}
    for item in view.items:
        head, *rest = _entry(numbers[item.knowledge.id], item.knowledge, item.victories)
        lines += ["", head, *rest, f"    {_score(item)}"]
    lines.append("")
    for conflict in view.conflicts:
        winner, loser = numbers[conflict.prevailing.id], numbers[conflict.other.id]
        verb = "may conflict" if conflict.suspected else "conflict"
        lines.append(f"{winner} and {loser} {verb}, and {winner} prevails.")
    lines.append(f"Served {counted(len(view.items), 'item')} in {counted(view.tokens, 'token')}.")
    if view.omitted:
        reasons = (f"{left.count:,} ({words(left.reason)})" for left in view.omitted)
        lines.append(f"Left out: {', '.join(reasons)}.")
    for miss in view.near_misses:
        lines.append(f"    {miss.score:.2f} {miss.knowledge.scope}: {opening(miss.knowledge.text)}")
    cli.say(view, "\n".join(lines))


def _entry(label: str, item: Snippet, victories: list[Victory]) -> list[str]:
    return [
        f"{label} {words(item.kind)} from {item.scope}  {item.id}",
        *(f"  | {line}" for line in item.text.split("\n")),
        *(
            f'    hides {won.loser.scope}\'s "{opening(won.loser.text)}", being '
            f"{_CAUSES.get(won.rule, words(won.rule))}"
            for won in victories
        ),
    ]


def _score(item: ExplainedItem) -> str:
    parts = {name: getattr(item.score_parts, name) for name in item.score_parts.__struct_fields__}
    shown = ", ".join(f"{name} {part:.2f}" for name, part in parts.items() if abs(part) >= 0.005)
    return f"score {item.score:.2f}: {shown}"
