"""The parts of a context's prompt that are not knowledge. Stored text never starts a line."""

import re
from collections.abc import Iterable, Sequence

from worklore.access import Scope
from worklore.invocations.permissions import ToolEffect, ToolRule
from worklore.invocations.placing import Neighbour, Place
from worklore.workflows import Step, Workflow

_TAGS = re.compile(
    r"<(?=[\W_]{0,16}(?:memory|guidelines|definition|business|tools|workflow|task))", re.IGNORECASE
)


def _section(tag: str, lines: Iterable[str]) -> str:
    inert = ("\n  | ".join(_TAGS.sub("&lt;", line).splitlines()) for line in lines)
    body = "".join(f"{line}\n" for line in inert)
    return f"<{tag}>\n{body}</{tag}>\n" if body else ""


def definition(text: str | None) -> str:
    return _section("definition", [f"Your role: {text}"] if text else [])


def business(scope: Scope, text: str) -> str:
    return _section("business", [f"About {scope.path}: {text}"])


def tools(rules: Sequence[ToolRule]) -> str:
    def line(rule: ToolRule) -> str:
        terms = [f"{one.argument} must match {' or '.join(one.patterns)}" for one in rule.resources]
        terms += ["needs a person's approval"] * (rule.effect is ToolEffect.ASK)
        return f"- {rule.tool}" + (f" ({'; '.join(terms)})" if terms else "")

    return _section("tools", ["You may call only these tools.", *map(line, rules)] if rules else [])


def task(place: Place | None) -> str:
    text = place.contract.task if place else None
    return _section("task", [f"Your task: {text}"] if text else [])


def position(place: Place, ancestors: Sequence[Workflow]) -> str:
    lines = [f"You are at the step {_name(place.step)} of the workflow {place.workflow.name}."]
    lines += [f"Before it: {_neighbour(one)}" for one in place.before]
    lines += [f"After it: {_neighbour(one)}" for one in place.after]
    lines += [f"It derives from: {one.name} ({one.scope.path})" for one in ancestors]
    return _section("workflow", lines)


def _name(step: Step) -> str:
    return step.name or step.key


def _neighbour(one: Neighbour) -> str:
    condition = f", if {one.condition}" if one.condition else ""
    return f"{_name(one.step)} ({one.step.kind.lower()}){condition}"
