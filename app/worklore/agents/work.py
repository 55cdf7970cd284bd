"""One invocation as its process sees it: what it has spent and done, and the server's word."""

import time
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, Self, TypedDict

from pydantic import BaseModel, ValidationError

from worklore.agents import operations
from worklore.agents.operations import Authorization, Context
from worklore.agents.outcomes import Failed, Finding, Reason, Stopped, Succeeded, Waiting
from worklore.agents.quoting import clipped, recordable
from worklore.client import AsyncWorklore, InvalidInput, LimitExceeded
from worklore.client.calls.invocations import Standing
from worklore.client.operations import camel_keys

_PAYLOAD_BYTES = 1_000_000
_TOOLS_BYTES = 4_000_000
"""For all the arguments and results in one run."""
_NOTE_BYTES = 10_000
_NAME_BYTES = 512
_ENTRIES = 1_000
_WITHHELD = "Left out, since it may be private."


class Where(TypedDict, total=False):
    scope: str | None
    workflow: str | None
    version: str | None
    step: str | None
    session: str | None
    run_key: str | None
    documents: Sequence[str] | None
    budget: int | None
    limit: int


class Record(BaseModel):
    """All of an invocation that outlives a pause. The server knows `input` and `tools` by name."""

    input: Any = None
    """As the run shows it: for autonomous work, the goal and the input together."""
    goal: str | None = None
    tools: list[dict[str, Any]] = []
    where: dict[str, Any] = {}
    used: list[str] = []
    model_ms: float = 0
    scratch: dict[str, Any] = {}
    loop: Any = None


class Work:
    def __init__(
        self, lore: AsyncWorklore, standing: Standing, context: Context, record: Record
    ) -> None:
        self.lore = lore
        self.id = standing.id
        self.standing = standing
        self.context = context
        self.record = record
        self.model: str | None = None
        self.turns = standing.turns
        self.input_tokens = standing.input_tokens
        self.output_tokens = standing.output_tokens
        self._heard = time.monotonic()

    @classmethod
    async def start(
        cls, lore: AsyncWorklore, input: Any, where: Where, goal: str | None = None
    ) -> Self:
        """With a goal, the work is autonomous."""
        shown = input if goal is None else {"goal": goal, "input": input}
        started = await lore.run(operations.START(input=shown, autonomous=bool(goal), **where))
        record = Record(input=shown, where=dict(where), goal=goal)
        if step := started.context.step:  # an edit to the workflow must not change work in hand
            record.where["version"] = step.version
        return cls(lore, started.invocation, started.context, record)

    @classmethod
    async def resume(cls, lore: AsyncWorklore, id: str, state: Any) -> Self:
        """The context is assembled again, so that today's guidelines apply."""
        resumed = await lore.run(operations.RESUME(invocation=id))
        try:
            record = Record.model_validate(resumed.state or state)
            context = await _context(lore, record)
        except Exception as error:
            await lore.run(operations.PAUSE(invocation=id, state=resumed.state))
            if isinstance(error, ValidationError):
                raise InvalidInput(
                    "Policy kept this invocation's state off the server. Pass `state` from the "
                    "`Waiting` that paused it."
                ) from None
            raise
        return cls(lore, resumed.invocation, context, record)

    async def narrow(self, budget: int) -> None:
        """Replace a context that no model has seen yet with a smaller one."""
        self.record.where["budget"] = budget
        self.context = await _context(self.lore, self.record)

    @property
    def input(self) -> Any:
        return self.record.input["input"] if self.record.goal else self.record.input

    @property
    def called(self) -> set[str]:
        return {one["name"] for one in self.record.tools if one["status"] == "SUCCEEDED"}

    @property
    def tokens_left(self) -> int:
        return self.standing.limits.tokens - self.input_tokens - self.output_tokens

    @property
    def seconds_left(self) -> float:
        standing = self.standing
        return standing.limits.seconds - standing.seconds - (time.monotonic() - self._heard)

    def hear(self, standing: Standing) -> None:
        self.standing, self._heard = standing, time.monotonic()
        if standing.stop_reason or standing.status == "ENDED":
            raise Stopped(Reason(standing.stop_reason or "CANCELLED"))

    async def poll(self) -> None:
        self.hear(await self.lore.run(operations.STANDING(id=self.id)))

    async def report(self) -> None:
        self.hear(await self.lore.run(operations.REPORT(**self._spent())))

    async def authorize(self, call_id: str, tool: str, arguments: Any) -> Authorization:
        """A refusal is noted for the run. Raises `Stopped` if the invocation may not go on."""
        call = {"call_id": _name(call_id), "tool": tool, "arguments": arguments}
        try:
            answer = await self.lore.run(operations.AUTHORIZE(**call, **self._spent()))
        except (InvalidInput, LimitExceeded) as error:  # a model wrote it, and may try again
            await self.report()
            answer = Authorization("DENIED", str(error), None, self.standing)
        if answer.decision == "DENIED":
            self.note(tool, "DENIED", arguments, answer.reason)
        self.hear(answer.invocation)
        return answer

    def note(
        self, tool: str, status: str, arguments: Any, result: Any, ms: float | None = None
    ) -> None:
        # A run's reviewers may not read private items, which the built-in tools read and write.
        if tool == "remember":
            arguments = _WITHHELD
        elif tool == "recall" and status == "SUCCEEDED":
            result = _WITHHELD
        size = min(_PAYLOAD_BYTES, _TOOLS_BYTES // (2 * self.standing.limits.tool_calls + 2))
        self.record.tools.append(
            {
                "name": _name(tool),
                "status": status,
                "arguments": recordable(arguments, size),
                "result": recordable(result, size),
                "durationMs": ms,
            }
        )

    async def pause(self, approvals: Sequence[str], loop: Any) -> Waiting:
        self.record.loop, self.record.used = loop, self._used()
        state = self.record.model_dump(mode="json")
        try:
            paused = await self.lore.run(operations.PAUSE(state=state, **self._spent()))
        except (InvalidInput, LimitExceeded):  # more than the server stores
            paused = await self.lore.run(operations.PAUSE(**self._spent()))
        self.hear(paused.invocation)
        return Waiting(self.id, approvals, None if paused.kept else state)

    async def finish(
        self, output: Any, findings: Sequence[Finding], stop: Stopped | None = None
    ) -> Succeeded | Failed:
        """Record the run. The server has the last word on whether it is a success."""
        cancelled = stop is not None and stop.reason is Reason.CANCELLED
        checks = [
            asdict(one) | {"detail": one.detail and clipped(one.detail, _NOTE_BYTES)}
            for one in findings[:_ENTRIES]
        ]
        finish = operations.FINISH(
            run_key=self.record.where.get("run_key"),
            input=self.record.input,
            output=recordable(output, _PAYLOAD_BYTES),
            used=self._used(),
            model=self.model and _name(self.model),
            status="CANCELLED" if cancelled else None,
            failure=stop and clipped(str(stop), _NOTE_BYTES),
            tools=self.record.tools[:_ENTRIES],
            checks=checks,
            model_ms=self.record.model_ms,
            **self._spent(),
        )
        self.standing = ended = await self.lore.run(finish)
        if stop is None and ended.stop_reason:
            stop = Stopped(Reason(ended.stop_reason))
        if stop:
            return Failed(stop.reason, str(stop), findings, self.id, ended.run_id)
        return Succeeded(output, findings, self.id, ended.run_id)

    def _used(self) -> list[str]:
        return list(dict.fromkeys([*self.record.used, *self.context.view.used]))

    def _spent(self) -> dict[str, Any]:
        return {
            "invocation": self.id,
            "turns": self.turns,
            "input_tokens": self.input_tokens,
            "output_tokens": self.output_tokens,
        }


async def _context(lore: AsyncWorklore, record: Record) -> Context:
    asked = camel_keys({"input": record.input, **record.where})
    return await lore.run(operations.CONTEXT(input=asked))


def _name(text: str) -> str:
    return clipped(text, _NAME_BYTES).strip() or "?"
