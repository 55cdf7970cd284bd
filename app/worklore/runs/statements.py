from collections.abc import Sequence

from worklore.access import Environment, Scope, StoredPartition
from worklore.core.time import Instant
from worklore.core.values import Input, Value
from worklore.graph import ById, ByIds, Read, Write
from worklore.runs.models import Review, Run, RunStatus, Trace, Verdict


class Stage(Input):
    """Where in a workflow a run says that it ran."""

    version: str
    step: str | None


class FoundStage(Value):
    workflow: str
    environment: Environment
    scope: Scope
    has_step: bool


class SettingParams(Input):
    scopes: Sequence[str]
    versions: Sequence[str]
    guidelines: Sequence[str]
    stages: Sequence[Stage]


class Setting(Value):
    paths: Sequence[tuple[str, Sequence[Scope]]]
    versions: Sequence[tuple[str, StoredPartition]]
    guidelines: Sequence[tuple[str, StoredPartition]]
    stages: Sequence[tuple[Stage, FoundStage]]


class Recorded(Input):
    run: Run
    trace: Trace
    signals: bytes


class CreateParams(Input):
    rows: Sequence[Recorded]


class ReviewParams(Input):
    review: Review
    supersedes: str | None
    verdict: Verdict
    signals: bytes


class ReviewsOfParams(ByIds):
    before: str
    limit: int


class Retention(Input):
    scope: str
    kept_since: Instant


class ExpiredParams(Input):
    limits: Sequence[Retention]
    held: Sequence[str]
    most: int


class Site(Retention):
    everything: bool
    """The caller reads every run there, and not only its own."""


class Reach(Input):
    """The runs that a caller may read and has asked for."""

    environment: Environment
    sites: Sequence[Site]
    selves: Sequence[str]
    represents: bool
    erasing: Sequence[str]
    recorder: str | None
    workflow: str | None
    step: str | None
    model: str | None
    since: Instant | None
    before: Instant | None


class PageParams(Reach):
    cursor: str
    limit: int
    verdict: Verdict | None


class RunPageParams(PageParams):
    run_key: str | None
    status: RunStatus | None
    reviewed: bool | None


class ReviewPageParams(PageParams):
    reviewer: str | None


SETTING = Read("runs/setting", params=SettingParams, row=Setting)
RUNS = Read("runs/runs", params=ByIds, row=Run)
TRACES = Read("runs/traces", params=ByIds, row=tuple[str, Trace])
REVIEWS = Read("runs/reviews", params=ByIds, row=Review)
REVIEWS_OF = Read("runs/reviews_of", params=ReviewsOfParams, row=tuple[str, int, list[Review]])
PAGE = Read("runs/page", params=RunPageParams, row=Run)
REVIEW_PAGE = Read("runs/review_page", params=ReviewPageParams, row=Review)
SIGNALS = Read("runs/signals", params=Reach, row=tuple[str, list[bytes]])
EXPIRED = Read("runs/expired", params=ExpiredParams, row=str)

IN_SLOTS = Read("runs/in_slots", params=ByIds, row=Run)
CREATE = Write("runs/create", params=CreateParams, row=str)
LOCK = Write("runs/lock", params=ById, row=list[Review])
REVIEW = Write("runs/review", params=ReviewParams, row=str)
DESTROY = Write("runs/destroy", params=ByIds, row=str)
