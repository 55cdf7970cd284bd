"""Finding what could be folded, proposing a summary, and undoing one."""

from typing import Annotated

import strawberry

from worklore.api.base import Connection, Mirror, connect, field_of, given, mirrors, paging
from worklore.api.context import Info
from worklore.api.gate.lineage import Under
from worklore.api.gate.types import Proposal, matcher
from worklore.api.knowledge import Knowledge
from worklore.core.values import parse
from worklore.gate.upkeep import candidates, compaction, folding
from worklore.gate.upkeep.models import Candidate, CandidateFilter, NewCompaction


@strawberry.type
class CompactionCandidate(Mirror[Candidate]):
    """Memories that one summary could stand in for."""

    thread: str | None
    """The thread that has gone quiet. Null for a cluster of memories on one subject."""

    @strawberry.field
    def items(self, info: Info) -> list[Knowledge]:
        """Oldest first. Give their ids to `compactionPropose`."""
        info.context.spend(len(self.model.items))
        return mirrors(self.model.items, Knowledge.of)

    @strawberry.field
    def tokens(self) -> int:
        """Their length in all."""
        return sum(item.tokens for item in self.model.items)


@given
class CompactionProposeInput:
    """What to fold: either `items`, or a `scope` and a `thread`."""

    items: list[strawberry.ID] | None
    """From 2 to 1,000 memories of one place."""
    scope: str | None
    """Where the thread lies, by path or id."""
    thread: str | None
    """Its first 1,000 turns that can be folded are."""
    budget: int | None
    """The summary's length in tokens: 300 by default, and at most 8,000."""
    reason: str | None
    """Why, for whoever decides."""


@strawberry.type
class CompactionProposePayload:
    """The result of `compactionPropose`."""

    proposal: Proposal
    """Decide it with `proposalDecide`."""


@given
class CompactionUndoInput:
    """A compaction to take back."""

    summary: strawberry.ID
    """The item that it gave."""


@strawberry.type
class CompactionUndoPayload(Mirror[folding.Undone]):
    """The result of `compactionUndo`."""

    @strawberry.field
    def summary(self) -> Knowledge:
        """The summary, now retired."""
        return Knowledge.of(self.model.summary)

    @strawberry.field
    def restored(self) -> list[Knowledge]:
        """The sources that came back."""
        return mirrors(self.model.restored, Knowledge.of)


@strawberry.type
class CompactionQueries:
    @strawberry.field
    async def compaction_candidates(
        self,
        info: Info,
        scope: Under = None,
        quiet_days: Annotated[
            int, strawberry.argument(description="How long a thread must have been silent.")
        ] = 30,
        first: int = 20,
        after: str | None = None,
    ) -> Connection[CompactionCandidate]:
        """Old threads and clusters, oldest first: shared ones where the caller reviews or audits,
        and its own private ones."""
        wanted = parse(CandidateFilter, {"scope": scope, "quiet_days": quiet_days})
        catalog = info.context.services.catalog
        page = await info.context.read(candidates.candidates, catalog, wanted, paging(first, after))
        return connect(page, CompactionCandidate.of)


@strawberry.type
class CompactionMutations:
    @strawberry.mutation
    async def compaction_propose(
        self, info: Info, input: CompactionProposeInput
    ) -> CompactionProposePayload | None:
        """Propose one summary in place of many memories. A reviewer decides it or, if they are
        private, their owner. Asking again for the same returns the proposal that is open."""
        context, new = info.context, parse(NewCompaction, input)
        summarizer = compaction.Summarizer(matcher(info), context.services.chat)
        ids = await context.read(compaction.chosen, summarizer, new)
        made = await context.write(compaction.propose, summarizer, ids, new)
        return CompactionProposePayload(proposal=Proposal.of(made))

    @strawberry.mutation
    async def compaction_undo(
        self, info: Info, input: CompactionUndoInput
    ) -> CompactionUndoPayload | None:
        """Retire a summary and restore its sources. Needs REVIEWER, or to own them."""
        undone = await info.context.write(folding.undo, field_of(input, "summary"))
        return CompactionUndoPayload.of(undone)
