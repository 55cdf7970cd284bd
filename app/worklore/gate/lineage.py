"""Why we believe an item and what it touched, in one statement. A hidden hop ends it silently."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from functools import cache
from itertools import chain, islice
from typing import Any, NamedTuple

from worklore import access, policy, proposals, runs
from worklore.access import PLATFORM, Actor, Caller, Environment, Partition, Scope
from worklore.access.rules import may_see_actor
from worklore.core import limits
from worklore.core.errors import InvalidInput
from worklore.core.ids import prefix_of
from worklore.core.paging import Paging
from worklore.gate.statements import LINEAGE, Hop, LineageParams, Surroundings
from worklore.graph import Tx
from worklore.workflows.reading import may_read as may_read_workflow


class LineageDirection(StrEnum):
    """Which way to walk from an item."""

    BACK = "BACK"
    """To its sources, proposals, evaluations, decisions, deciders, reviews and runs."""
    FORWARD = "FORWARD"
    """To its copies, workflows and versions, and the runs that used each version."""


class LineageKind(StrEnum):
    """What a node of a lineage is, and what its summary holds."""

    KNOWLEDGE = "item"
    """An item: the first 200 characters of its text."""
    VERSION = "version"
    """A version of an item: its number."""
    PROPOSAL = "proposal"
    """A proposal: its kind."""
    EVALUATION = "evaluation"
    """An evaluation, which has no summary."""
    DECISION = "decision"
    """A decision: APPROVED or REJECTED."""
    USER = "user"
    """A proposer or decider: the handle."""
    AGENT = "agent"
    """An agent that proposed or decided: the handle."""
    REVIEW = "review"
    """A review: its verdict."""
    RUN = "run"
    """A run: its key, or else its step."""
    WORKFLOW = "workflow"
    """A workflow: its name."""


class Landmark(NamedTuple):
    id: str
    kind: LineageKind
    summary: str | None
    at: datetime


class Edge(NamedTuple):
    source: str
    target: str
    type: str


@dataclass(frozen=True)
class Lineage:
    nodes: Sequence[Landmark]
    edges: Sequence[Edge]
    has_next_page: bool
    end_cursor: str | None


class _Step(NamedTuple):
    hop: Hop
    near: Hop
    cursor: str
    """Three words. For a hop of the shape: far, near, depth. Else: anchor, far, position."""


def lineage(
    tx: Tx, caller: Caller, id: str, direction: LineageDirection, paging: Paging
) -> Lineage | None:
    """A page of edges with the nodes at their ends: nearest first, then the reviews or runs."""
    walk = _Walk(tx, caller, id, direction is LineageDirection.BACK, paging)
    if walk.start is None:
        return None
    steps = list(islice(walk.steps(), paging.first + 1))
    page = steps[: paging.first]
    ends = {hop.far: hop for hop in chain([walk.start], *((step.near, step.hop) for step in page))}
    return Lineage(
        nodes=[Landmark(id, _kind(id), hop.about[0], hop.at) for id, hop in ends.items()],
        edges=[_edge(step) for step in page],
        has_next_page=len(steps) > len(page),
        end_cursor=page[-1].cursor if page else None,
    )


def _kind(id: str) -> LineageKind:
    return LineageKind(id.partition("_")[0])


def _edge(step: _Step) -> Edge:
    near, far = step.near.far, step.hop.far
    return Edge(*((near, far) if step.hop.outward else (far, near)), step.hop.type or "")


class _Walk:
    def __init__(self, tx: Tx, caller: Caller, id: str, back: bool, paging: Paging) -> None:
        self._tx, self._caller, self._id, self._back = tx, caller, id, back
        self._after = _parse(paging.after)
        self._past_shape = prefix_of(self._after[0]) in ("review", "run")
        # Enough anchors to fill the page if none is hidden, with the cursor's own and one to look
        # ahead. A review brings two edges, and on the first page its proposal brings four more.
        self._size = paging.first + 2
        if back:
            self._size = max(2, paging.first // 2 + (2 if paging.after else -1))
        self._scopes: dict[str, Scope] = {}
        self._kept_since = cache(self._retention)
        self._hops = self._fetch(self._after[0] if self._past_shape else "~")
        own = (hop for hop in self._hops if hop.near is None)
        self.start = next(filter(self._visible, own), None)
        self._reached: dict[str, Hop] = {id: self.start} if self.start else {}

    def steps(self) -> Iterator[_Step]:
        far, near, depth = self._after
        for step, key in self._shape():
            if not self._past_shape and key > (depth, far, near):
                yield step
        yield from self._anchored()

    def _shape(self) -> list[tuple[_Step, tuple[int, str, str]]]:
        """Breadth first, and only through what is visible."""
        onward: defaultdict[str | None, list[Hop]] = defaultdict(list)
        for hop in self._hops:
            if hop.anchor is None:
                onward[hop.near].append(hop)
        found, frontier, depth = [], [self._id], 0
        while frontier:
            depth += 1
            level = {(hop.far, near): hop for near in frontier for hop in onward[near]}
            frontier = []
            for (far, near), hop in sorted(level.items()):
                if far in self._reached or self._visible(hop):
                    step = _Step(hop, self._reached[near], f"{far} {near} {depth}")
                    found.append((step, (depth, far, near)))
                    if self._reached.setdefault(far, hop) is hop:
                        frontier.append(far)
        return found

    def _anchored(self) -> Iterator[_Step]:
        last, _, position = self._after if self._past_shape else ("~", "", 0)
        hops = self._hops
        while True:
            groups: defaultdict[str, list[Hop]] = defaultdict(list)
            for hop in hops:
                if hop.anchor:
                    groups[hop.anchor].append(hop)
            for anchor in sorted(groups, reverse=True):
                steps = self._group(anchor, groups[anchor])
                yield from steps[position if anchor == last else 0 :]
                last, position = anchor, len(steps)
            if len(groups) < self._size:
                return
            self._size = min(4 * self._size, limits.PAGE_SIZE + 2)
            hops = self._fetch(last)

    def _group(self, anchor: str, hops: Sequence[Hop]) -> list[_Step]:
        """The hops to one review or run and, from a review, on to its run, which vouches for it."""
        arrivals = {hop.near: hop for hop in hops if hop.near in self._reached}
        onward = [hop for hop in hops if hop.near == anchor]
        if not arrivals or not self._visible((onward or hops)[0]):
            return []
        pairs = [(arrivals[near], self._reached[near]) for near in sorted(filter(None, arrivals))]
        pairs += [(hop, pairs[0][0]) for hop in onward]
        return [
            _Step(hop, near, f"{anchor} {hop.far} {position}")
            for position, (hop, near) in enumerate(pairs, 1)
        ]

    def _fetch(self, before: str) -> list[Hop]:
        params = LineageParams(
            id=self._id,
            back=self._back,
            overseen=[] if self._back else proposals.overseen(self._caller),
            selves=self._caller.selves,
            before=before,
            limit=self._size,
        )
        found = self._tx.first(LINEAGE, params) or Surroundings(hops=[], scopes=[])
        self._scopes |= {scope.id: scope for scope in found.scopes}
        return found.hops

    def _visible(self, hop: Hop) -> bool:
        """Each node is put to the rule of the feature that owns it."""
        caller, facts = self._caller, hop.about[1]
        match _kind(hop.far), self._scopes.get(hop.scope or ""):
            case LineageKind.KNOWLEDGE, Scope() as scope:
                partition = Partition.parse(facts["partition"])
                if partition.actor and not partition.owner:
                    return bool(access.readable(self._tx, caller, [partition]))
                return access.may_read(caller, partition, scope, None)
            case LineageKind.PROPOSAL, Scope() as scope:
                return proposals.may_read(caller, proposals.Filing(site=scope, **facts))
            case LineageKind.RUN, Scope() as scope:
                run = runs.Run.model_construct(**_typed(facts))
                return runs.may_read(caller, run, scope) and hop.at > self._kept_since(scope.id)
            case LineageKind.WORKFLOW, Scope() as scope:
                return may_read_workflow(caller, Environment(facts["environment"]), scope)
            case LineageKind.USER | LineageKind.AGENT, _:
                return may_see_actor(caller, Actor.model_construct(id=hop.far, **facts))
            case LineageKind.EVALUATION | LineageKind.DECISION, _:
                return caller.organization != PLATFORM or bool(facts.get("byOperator"))
            case kind, _:
                return kind is LineageKind.VERSION

    def _retention(self, scope: str) -> datetime:
        path = [self._scopes[id] for id in self._scopes[scope].lineage]
        return runs.kept_since(policy.along(path).policy, self._tx.now())


def _typed(facts: Mapping[str, str]) -> dict[str, Any]:
    return {**facts, "environment": Environment(facts["environment"])}


def _parse(cursor: str | None) -> tuple[str, str, int]:
    match (cursor or "  0").split(" "):
        case [first, second, number] if number.isdecimal() and len(number) < 10:
            return first, second, int(number)
    raise InvalidInput("is not a cursor; pass the `endCursor` of the page before.", field="after")
