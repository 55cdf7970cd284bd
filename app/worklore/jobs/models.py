from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum
from typing import Annotated, Any, Protocol, TypeVar

import orjson
from pydantic import BeforeValidator, Field, PlainSerializer

from worklore.core.time import Instant
from worklore.core.values import Value
from worklore.graph import Tx, WriteTx

V = TypeVar("V", bound=Value)
T = TypeVar("T")

_AsJson = Annotated[
    T,
    BeforeValidator(lambda value: orjson.loads(value) if isinstance(value, str) else value),
    PlainSerializer(lambda value: orjson.dumps(value).decode()),
]
"""A node's property cannot be a map."""


class JobState(StrEnum):
    """How far a job has come."""

    QUEUED = "QUEUED"
    """No server has begun it."""
    RUNNING = "RUNNING"
    """Begun. It may be waiting to try a step again."""
    DONE = "DONE"
    """Finished, with its receipt."""
    FAILED = "FAILED"
    """Given up. What its earlier steps did stays done."""


class Job(Value):
    id: str
    kind: str
    state: JobState = JobState.QUEUED
    organization: str | None = None
    environment: str | None = None
    actor: str | None = None
    acting_for: str | None = None
    within: tuple[str, ...] = ()
    """The lineage of the scope whose admins and auditors may follow it, if any may."""
    plan: _AsJson[dict[str, Any]] = Field(default_factory=dict)
    """What is left to do. It is dropped when the job ends."""
    progress: _AsJson[dict[str, int]] = Field(default_factory=dict)
    receipt: _AsJson[dict[str, Any] | None] = None
    error: str | None = None
    attempts: int = 0
    """At the present step."""
    lease: str | None = None
    due_at: Instant | None = None
    """When a worker may next take it: for a leased job, when the lease runs out."""
    created_at: Instant
    finished_at: Instant | None = None

    def read(self, model: type[V]) -> V:
        """The plan. A schedule begins each round with an empty one, so give `model` defaults."""
        return model.model_validate(self.plan)


@dataclass(frozen=True)
class Step:
    """What one step did. Make it with `more` or `done`."""

    plan: Value | None
    receipt: Value | None
    counts: Mapping[str, int]


def more(plan: Value, /, **counts: int) -> Step:
    """The next step gets `plan`. The counts are added to the job's progress."""
    return Step(plan, None, counts)


def done(receipt: Value | None = None, /, **counts: int) -> Step:
    return Step(None, receipt, counts)


Handler = Callable[[WriteTx, Job], Step]
"""Does a bounded piece of a job, in the transaction that also stores the job's progress."""


@dataclass(frozen=True)
class Schedule:
    """A job that begins again, `every` so long after it has ended."""

    kind: str
    every: timedelta
    handler: Handler
    needed: Callable[[Tx], bool] = lambda _tx: True
    """A cheap look for work, which spares a frequent schedule its writes while there is none."""

    @property
    def id(self) -> str:
        return f"schedule_{self.kind}"


class Requester(Protocol):
    """Who asks. `access.Caller` is one."""

    @property
    def actor_id(self) -> str: ...
    @property
    def acting_for(self) -> str | None: ...
    @property
    def organization(self) -> str: ...
    @property
    def environment(self) -> str: ...
