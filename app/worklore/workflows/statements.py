from collections.abc import Sequence
from typing import Any

from worklore.access import Environment, Scope
from worklore.core.time import Instant
from worklore.core.values import Input, Value
from worklore.graph import ById, ByIds, Read, Write
from worklore.workflows.models import Version, Workflow


class ScopeVersions(Value):
    scope: Scope
    versions: Sequence[Version]
    children: Sequence[tuple[str, Sequence[str]]] = ()


class NearParams(ByIds):
    limit: int


class Link(Value):
    """The heir's version number `since` derives from the source's number `up_to`."""

    heir: str
    since: int
    source: str
    up_to: int


class HistoryParams(ByIds):
    below: str
    limit: int


class InScopesParams(Input):
    scopes: Sequence[str]
    environment: Environment


class Listed(Value):
    id: str
    scope: str
    head: str
    archived: bool


class StepRef(Input):
    """A step of one version or, with no version, of any version of the workflow."""

    workflow: str
    key: str
    version: str | None = None


class StepsParams(Input):
    steps: Sequence[StepRef]


class CreateParams(ById):
    scope: str
    environment: Environment
    upstream: str | None
    now: Instant


class ChangeParams(ById):
    name: str
    archived_at: Instant | None


class Derivation(Input):
    """The keys of the steps in which a version differs from one of its parents."""

    parent: str
    added: Sequence[str]
    removed: Sequence[str]
    changed: Sequence[str]


class SaveParams(Input):
    version: Version
    name: str
    json_text: str
    signature: bytes
    derivations: Sequence[Derivation]


class SaveStepsParams(ById):
    nodes: Sequence[dict[str, Any]]
    arrows: Sequence[dict[str, Any]]


class CallSite(Input):
    address: str
    step: str


class MadeCall(CallSite):
    workflow: str


class SaveCallsParams(ById):
    entry_points: Sequence[str]
    calls: Sequence[CallSite]


WORKFLOWS = Read("workflows/workflows", params=ByIds, row=Workflow)
VERSIONS = Read("workflows/versions", params=ByIds, row=ScopeVersions)
DEFINITIONS = Read("workflows/definitions", params=ByIds, row=tuple[str, str])
HISTORY = Read("workflows/history", params=HistoryParams, row=Version)
IN_SCOPES = Read("workflows/in_scopes", params=InScopesParams, row=Listed)
KNOWN_STEPS = Read("workflows/known_steps", params=StepsParams, row=StepRef)
OLDER = Read("workflows/older", params=NearParams, row=ScopeVersions)
NEWER = Read("workflows/newer", params=NearParams, row=ScopeVersions)
DERIVATIONS = Read("workflows/derivations", params=ByIds, row=tuple[str, Derivation])
SOURCES = Read("workflows/sources", params=ByIds, row=Link)
HEIRS = Read("workflows/heirs", params=ByIds, row=Link)
SIGNATURES = Read("workflows/signatures", params=ByIds, row=tuple[str, bytes])
ANSWERING = Read("workflows/answering", params=ByIds, row=tuple[str, str])
CALLS_TO = Read("workflows/calls_to", params=ByIds, row=MadeCall)

CREATE = Write("workflows/create", params=CreateParams, row=str)
LOCK = Write("workflows/lock", params=ById, row=str)
CHANGE = Write("workflows/change", params=ChangeParams, row=str)
SAVE = Write("workflows/save", params=SaveParams, row=str)
SAVE_STEPS = Write("workflows/save_steps", params=SaveStepsParams, row=str)
SAVE_CALLS = Write("workflows/save_calls", params=SaveCallsParams, row=str)
