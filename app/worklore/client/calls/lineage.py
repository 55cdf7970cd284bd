"""Why an item is believed, and what it touched."""

from collections import defaultdict
from datetime import datetime

from worklore.client.methods import call
from worklore.client.operations import PAGE_SIZE, Operation, Plan
from worklore.client.results import PageInfo, Result

# How an edge reads from its target. From its source, it reads as its type does.
_BACKWARDS = {
    "PRODUCED": "produced by",
    "PROMOTED_FROM": "promoted to",
    "SUMMARIZES": "folded into",
    "EVALUATES": "weighed in",
    "DECIDES": "settled by",
    "VERSION_OF": "has",
    "USED": "used by",
}
_NOUNS = {"KNOWLEDGE": "item"}


class Landmark(Result, frozen=True):
    id: str
    kind: str
    summary: str | None
    at: datetime

    def __str__(self) -> str:
        summary = "" if self.summary is None else f" {self.summary!r}"
        named = self.kind in ("USER", "AGENT", "EVALUATION", "DECISION")
        return (
            f"{_NOUNS.get(self.kind, self.kind.lower())}{summary}{'' if named else f'  {self.id}'}"
        )


class Link(Result, frozen=True):
    source: str
    target: str
    type: str


class Lineage(Result, frozen=True):
    nodes: list[Landmark]
    """The item comes first."""
    edges: list[Link]
    page_info: PageInfo

    def lines(self) -> list[str]:
        """An outline from the item outwards. What is reached twice is spelled out once."""
        nodes = {node.id: node for node in self.nodes}
        reached = {self.nodes[0].id}
        onward: dict[str, list[tuple[str, str, bool]]] = defaultdict(list)
        for edge in self.edges:
            inbound = edge.target in reached and edge.type in ("PRODUCED", "USED")
            if edge.source in reached and not inbound:
                near, far, verb = edge.source, edge.target, edge.type.replace("_", " ").lower()
            else:
                near, far, verb = edge.target, edge.source, _BACKWARDS.get(edge.type, "linked to")
            onward[near].append((f"{verb} ", far, far not in reached))
            reached.add(far)
        lines, pending = [], [(0, "", self.nodes[0].id, True)]
        while pending:
            depth, verb, id, first = pending.pop()
            lines.append(f"{'  ' * depth}{verb}{nodes[id]}")
            pending += [(depth + 1, *link) for link in reversed(onward[id]) if first]
        if self.page_info.has_next_page:
            lines.append(f"These are the first {len(self.edges):,} links.")
        return lines


WALK = Operation(
    "query($id: ID!, $direction: LineageDirection!, $first: Int!, $after: String) "
    "{ lineage(knowledge: $id, direction: $direction, first: $first, after: $after) {...} }",
    Lineage,
    "item",
)


class LineageCalls:
    @call
    def lineage(self, id: str, *, forward: bool = False, limit: int | None = 1000) -> Plan[Lineage]:
        """Back to the proposals, reviews and runs behind an item, or on to its copies and uses.

        It stops at `limit` edges, and `page_info.has_next_page` says whether there were more.
        """
        nodes: dict[str, Landmark] = {}
        edges: list[Link] = []
        direction, after = "FORWARD" if forward else "BACK", None
        while True:
            first = min(PAGE_SIZE, limit - len(edges)) if limit else PAGE_SIZE
            page = yield from WALK(id=id, direction=direction, first=first, after=after)
            nodes |= {node.id: node for node in page.nodes}
            edges += page.edges
            after = page.page_info.end_cursor
            if not page.page_info.has_next_page or len(edges) == limit:
                return Lineage(list(nodes.values()), edges, page.page_info)
