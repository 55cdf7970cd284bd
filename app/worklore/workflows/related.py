"""Workflows that are related otherwise than by descent: by calling, and by likeness."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from worklore.access import Caller
from worklore.core.errors import LimitExceeded
from worklore.graph import ByIds, Tx
from worklore.workflows import limits
from worklore.workflows.addresses import address
from worklore.workflows.likeness import similarity
from worklore.workflows.models import Workflow
from worklore.workflows.reading import get_workflows, under
from worklore.workflows.statements import ANSWERING, CALLS_TO, SIGNATURES


class Call(NamedTuple):
    workflow: Workflow
    steps: list[str]


class Lookalike(NamedTuple):
    workflow: str
    similarity: float


class _Directory:
    """The readable workflows that answer to some addresses."""

    def __init__(self, tx: Tx, caller: Caller, addresses: Iterable[str]) -> None:
        rows = tx.all(ANSWERING, ByIds(ids=list(set(addresses))))
        workflows = get_workflows(tx, caller, [id for _, id in rows])
        self._best: dict[tuple[str | None, ...], Workflow] = {}
        answers = [(at, workflows[id]) for at, id in rows if id in workflows]
        for at, one in sorted(answers, key=lambda pair: (bool(pair[1].archived_at), pair[1].id)):
            self._best.setdefault((at, one.id), one)
            self._best.setdefault((at, None), one)
            if not one.archived_at:
                self._best.setdefault((at, one.scope.id), one)

    def resolve(self, at: str, workflow: str, scope: str) -> Workflow | None:
        """Forks share their process ids, so the nearest answers: the calling workflow itself, else
        the oldest in its workspace, else the oldest anywhere. Archived ones come last."""
        found = (self._best.get((at, place)) for place in (workflow, scope, None))
        return next(filter(None, found), None)


def called(
    tx: Tx, caller: Caller, calls: Sequence[tuple[str, str, str]]
) -> dict[tuple[str, str, str], Workflow | None]:
    """What each reference means, given with the workflow and the workspace that make the call."""
    directory = _Directory(tx, caller, (address(caller, reference) for reference, *_ in calls))
    return {call: directory.resolve(address(caller, call[0]), *call[1:]) for call in calls}


def callers(tx: Tx, caller: Caller, ids: Sequence[str]) -> dict[str, list[Call]]:
    """For each workflow, the readable ones in use whose head calls it."""
    sites = tx.all(CALLS_TO, ByIds(ids=ids))
    workflows = get_workflows(tx, caller, [site.workflow for site in sites])
    directory = _Directory(tx, caller, (site.address for site in sites))
    found: defaultdict[str, defaultdict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for site in sites:
        calling = workflows.get(site.workflow)
        if not calling or calling.archived_at:
            continue
        if callee := directory.resolve(site.address, calling.id, calling.scope.id):
            found[callee.id][calling.id].append(site.step)
    return {id: [Call(workflows[by], sorted(keys)) for by, keys in found[id].items()] for id in ids}


def similar(tx: Tx, caller: Caller, ids: Sequence[str], most: int) -> dict[str, list[Lookalike]]:
    """For each workflow, the readable ones in use whose heads are most like its own."""
    listed = {one.id: one for one, _ in under(tx, caller, None)}
    in_use = [id for id, one in listed.items() if not one.archived]
    wanted = [id for id in ids if id in listed]
    if (len(wanted) - 1) * len(in_use) > limits.COMPARISONS:
        raise LimitExceeded("That is too many comparisons. Ask `similar` of fewer workflows.")
    signatures = {
        id: np.frombuffer(packed, "<i8").tolist()
        for id, packed in tx.all(SIGNATURES, ByIds(ids=list({*wanted, *in_use})))
    }

    def nearest(id: str) -> list[Lookalike]:
        others = (
            Lookalike(other, score)
            for other in in_use
            if other != id and (score := similarity(signatures[id], signatures[other]))
        )
        return heapq.nsmallest(most, others, key=lambda one: (-one.similarity, one.workflow))

    return {id: nearest(id) for id in wanted}
