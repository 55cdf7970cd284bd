"""Holding an output against its schema, its guidelines, its input and the user's own checks."""

import inspect
import re
from collections.abc import Awaitable, Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, Literal, TypeAlias

import re2
from jsonschema import Draft202012Validator, ValidationError, validators
from pydantic import BaseModel
from pydantic_core import from_json
from referencing import Registry

from worklore.agents.extraction import KEYWORD, Source, leaves
from worklore.agents.operations import Guideline
from worklore.agents.outcomes import Finding, Reason, Stopped
from worklore.agents.quoting import UNTRUSTED, as_json, quote

Verdict: TypeAlias = str | bool | None
Check: TypeAlias = Callable[[Any, Any], Verdict | Awaitable[Verdict]]
"""Takes the output and the input. Passes with None or True, and fails with words or False."""
Ask: TypeAlias = Callable[[str, str], Awaitable[str]]
"""Takes instructions and a prompt to a model."""

_PROBLEMS = 10
_FENCED = re.compile(r"```\w*\n(.*)```", re.S)
_OPINION = (
    "Judge whether the output obeys each numbered rule. Answer with only JSON: "
    '{"verdicts": [{"rule": 1, "obeyed": true, "why": "..."}]}\n'
)


def parse_json(text: str) -> Any:
    """Raises ValueError. Models often fence their JSON, which does no harm."""
    fenced = _FENCED.fullmatch(text := text.strip())
    return from_json(fenced[1] if fenced else text, allow_inf_nan=False)


def violations(schema: Mapping[str, Any], value: Any, source: Source | None = None) -> list[str]:
    """With a `source`, the extracted fields must be in it too."""
    dialect = validators.validator_for(schema, Draft202012Validator)
    if source:

        def extracted(_: Any, wanted: Any, instance: Any, __: Any) -> Iterator[ValidationError]:
            if wanted is True and not source.holds(instance):
                yield ValidationError(f"{instance!r} is not in the input; copy it as it stands")

        dialect = validators.extend(dialect, {KEYWORD: extracted})  # type: ignore[no-untyped-call]
    # With `$schema`, a reference to the root would drop our keyword.
    bare = {key: part for key, part in schema.items() if key != "$schema"}
    # An empty registry fetches nothing.
    checker = dialect(bare, registry=Registry(), format_checker=dialect.FORMAT_CHECKER)
    errors = islice(checker.iter_errors(value), _PROBLEMS)
    return [f"{error.json_path}: {error.message[:300]}" for error in errors]


def refusal(findings: Sequence[Finding]) -> Stopped | None:
    failed = [one.detail for one in findings if one.result == "FAILED"]
    return (
        Stopped(Reason.REJECTED, f"The judge refused the output. {failed[0]}") if failed else None
    )


def _found(
    kind: Literal["SCHEMA", "GUIDELINE", "OTHER"], problems: Sequence[str], **about: str
) -> Finding:
    return Finding(
        kind, "FAILED" if problems else "PASSED", detail="\n".join(problems) or None, **about
    )


class _Opinion(BaseModel, strict=True):
    rule: int
    obeyed: bool
    why: str = ""


class _Opinions(BaseModel):
    verdicts: list[_Opinion]


@dataclass(frozen=True)
class Judge:
    input: Any
    schema: Mapping[str, Any] | None
    guidelines: Sequence[Guideline]
    checks: Sequence[Check] = ()
    ask: Ask | None = None

    def unjudged(self) -> list[Finding]:
        return [Finding("GUIDELINE", "UNCHECKED", guideline=rule.id) for rule in self.guidelines]

    async def judge_text(self, text: str, called: Collection[str]) -> tuple[Any, list[Finding]]:
        """The output that a model's reply stands for, and what was found of it."""
        if self.schema is None:
            if not text.strip():
                return text, [_found("SCHEMA", ["The answer is empty."]), *self.unjudged()]
            return text, await self.judge(text, called)
        try:
            output = parse_json(text)
        except ValueError as error:
            return text, [_found("SCHEMA", [f"It is not JSON: {error}"]), *self.unjudged()]
        return output, await self.judge(output, called)

    async def judge(self, output: Any, called: Collection[str]) -> list[Finding]:
        """`called` are the tools that ran and succeeded."""
        findings = []
        if self.schema is not None:
            findings.append(_found("SCHEMA", violations(self.schema, output)))
            if findings[0].result == "FAILED":  # the other checks rely on its shape
                return findings + self.unjudged()
            if f'"{KEYWORD}": true' in as_json(self.schema):
                problems = violations(self.schema, output, Source(self.input))
                findings.append(_found("OTHER", problems, name="extracted"))
        for check in self.checks:
            findings.append(await self._run(check, output))
        ruled = [_by_machine(rule, output, called) for rule in self.guidelines]
        # A model's opinion costs tokens, so it is asked only of an output that could still pass.
        if not any(one.result == "FAILED" for one in findings + ruled):
            ruled = await self._with_opinions(ruled, output)
        return findings + ruled

    async def _run(self, check: Check, output: Any) -> Finding:
        verdict = check(output, self.input)
        if inspect.isawaitable(verdict):
            verdict = await verdict
        name = getattr(check, "__name__", type(check).__name__)
        passed = verdict is None or verdict is True
        return _found("OTHER", [] if passed else [str(verdict or f"It fails {name}.")], name=name)

    async def _with_opinions(self, ruled: list[Finding], output: Any) -> list[Finding]:
        open = {
            n: self.guidelines[n - 1] for n, f in enumerate(ruled, 1) if f.result == "UNCHECKED"
        }
        if self.ask is None or not open:
            return ruled
        rules = "".join(f"{number}. {as_json(rule.text)}\n" for number, rule in open.items())
        prompt = f"Input:\n{quote(self.input)}\nOutput:\n{quote(output)}"
        reply = await self.ask(_OPINION + UNTRUSTED + rules, prompt)
        try:
            opinions = _Opinions.model_validate(parse_json(reply)).verdicts
        except ValueError:
            return ruled
        for opinion in sorted(opinions, key=lambda one: not one.obeyed):  # so a breach prevails
            if rule := open.get(opinion.rule):
                problems = [] if opinion.obeyed else [f"{rule.text} {opinion.why}"]
                found = _found("GUIDELINE", problems, guideline=rule.id)
                ruled[opinion.rule - 1] = replace(found, name="a model's verdict")
        return ruled


def _by_machine(rule: Guideline, output: Any, called: Collection[str]) -> Finding:
    check = rule.metadata.get("check") if isinstance(rule.metadata, dict) else None
    tests = ("require", "forbid", "jsonSchema", "tools")
    if not isinstance(check, dict) or not any(map(check.get, tests)):
        return Finding("GUIDELINE", "UNCHECKED", guideline=rule.id)
    problems = list(_breaches(check, output, called))
    return _found("GUIDELINE", problems and [rule.text, *problems], guideline=rule.id)


def _breaches(check: Mapping[str, Any], output: Any, called: Collection[str]) -> Iterator[str]:
    field = check.get("field")
    for key in field.split(".") if field else ():
        if isinstance(output, list):
            output = [part.get(key) for part in output if isinstance(part, dict)]
        else:
            output = output.get(key) if isinstance(output, dict) else None
    texts = [leaf if isinstance(leaf, str) else as_json(leaf) for leaf in leaves(output)]
    what = field or "The output"
    for pattern in check.get("require") or ():
        if not any(re2.search(pattern, text) for text in texts):
            yield f"{what} must match {pattern}"
    for pattern in check.get("forbid") or ():
        if any(re2.search(pattern, text) for text in texts):
            yield f"{what} must not match {pattern}"
    if schema := check.get("jsonSchema"):
        yield from violations(schema, output)
    for tool in check.get("tools") or ():
        if tool not in called:
            yield f"Call {tool} before you answer."
