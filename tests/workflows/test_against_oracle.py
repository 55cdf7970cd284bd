"""A random family of workflows, read by every caller and held against a slow restatement."""

import random

import pytest

from tests.support import oracle
from tests.support.facts import Who, above
from tests.workflows.studio import CLAIMS, LEGAL, PAYABLES, step

RELATIVES = "(first: 50) { nodes { distance version { id } } }"
IMPACT = "... on Knowledge { impact { nodes { id } } }"
KNOWN = "knowledge { nodes { id } }"
WORKFLOWS = f"""totalCount nodes {{ id upstream {{ id }} {KNOWN}
  divergence {{ ahead behind }}
  head {{ ancestors{RELATIVES} step(key: "a") {{ {KNOWN} }} }} }}"""


class Family:
    def __init__(self, studio, seed):
        self.studio, self.facts = studio, studio.world.facts
        self.scopes, self.upstreams, self.parents = {}, {}, {}
        self.attached = {}
        dice = random.Random(seed)
        self.scopes["w0"] = PAYABLES
        self.parents[studio.create("acme", "w0", PAYABLES)] = []
        for n in range(1, 25):
            name, source = dice.choice(list(self.scopes)), dice.choice(list(self.parents))
            head = self.head(name)
            if n % 5 == 1:
                self.scopes[f"w{n}"] = scope = (LEGAL, PAYABLES, CLAIMS)[n % 3]
                self.upstreams[f"w{n}"] = owner(source)
                self.parents[studio.fork("acme", source, f"w{n}", scope)] = [source]
            elif n % 2 or source in self.past(head):
                self.parents[studio.commit("acme", name, step(f"s{n}"))] = [head]
            else:
                self.parents[studio.merge("acme", name, source)] = [head, source]
        for n in range(10):
            name, key = self.attached[f"k{n}"] = (
                dice.choice(list(self.scopes)),
                dice.choice([None, "a"]),
            )
            scope = dice.choice(["acme", "acme", "acme/finance", self.scopes[name]])
            about = dice.choice(["ALL", "ALL", "AGENT"])
            studio.world.remember(
                f"k{n}", scope=scope, about=about, workflow=studio.ids[name], step=key
            )

    def head(self, name):
        return f"{name}.{len(self.studio.chains[name])}"

    def past(self, start, visible=None, forwards=False):
        found, level = {start: 0}, {start}
        arrows = [(child, parent) for child, its in self.parents.items() for parent in its]
        arrows = [arrow[::-1] for arrow in arrows] if forwards else arrows
        while level:
            distance = max(found.values()) + 1
            level = {b for a, b in arrows if a in level and b not in found}
            level = {version for version in level if visible is None or owner(version) in visible}
            found |= dict.fromkeys(level, distance)
        return found

    def visible(self, who):
        if who.environment != "PRODUCTION":
            return set()
        return {
            name for name, scope in self.scopes.items() if oracle.stands(self.facts, who, scope)
        }

    def inherits(self, name, item):
        on_path = self.facts.items[item]["scope"] in (self.scopes[name], *above(self.scopes[name]))
        return on_path and self.attached[item][0] in map(owner, self.past(self.head(name)))

    def reaches(self, name, item):
        return self.attached[item][0] == name or self.inherits(name, item)

    def own_changes(self, name, other, visible):
        only = self.past(self.head(name), visible).keys() - self.past(self.head(other), visible)
        seen = {v: [p for p in self.parents[v] if owner(p) in visible] for v in only}
        differs = {v for v in only if len(seen[v]) == 1 and self.differs(v)}
        return len(differs | {v for v in only if not seen[v]})

    def differs(self, version):
        return self.studio.steps(version) != self.studio.steps(self.parents[version][0])


def owner(version):
    return version.partition(".")[0]


@pytest.mark.parametrize("seed", [1, 2])
def test_every_caller_sees_what_the_oracle_says(studio, seed):
    family, world = Family(studio, seed), studio.world

    def distances(page):
        return {studio.name(one["version"]["id"]): one["distance"] for one in page["nodes"]}

    for caller in world.facts.callers():
        who, api = Who.parse(caller), world.api(caller)
        visible = family.visible(who)
        items = {k for k in family.attached if oracle.reads(world.facts, who, world.facts.items[k])}
        meant = {k for k in items if oracle.is_meant_for(world.facts, who, world.facts.items[k])}
        listed = api.call("workflows", WORKFLOWS, first=10)
        assert {studio.name(one["id"]) for one in listed["nodes"]} == visible, caller
        assert listed["totalCount"] == len(visible)

        for found in listed["nodes"]:
            name = studio.name(found["id"])
            head, upstream = family.head(name), family.upstreams.get(name)
            assert distances(found["head"]["ancestors"]) | {head: 0} == family.past(head, visible)
            if upstream in visible:
                assert found["divergence"] == {
                    "ahead": family.own_changes(name, upstream, visible),
                    "behind": family.own_changes(upstream, name, visible),
                }
            else:
                assert found["upstream"] is found["divergence"] is None
            known = {k for k in items if family.reaches(name, k)}
            for key, subject in ((None, found), ("a", found["head"]["step"])):
                expected = {k for k in known if family.attached[k][1] == key}
                assert set(world.names(subject["knowledge"]["nodes"])) == expected
            assert set(
                world.recall(caller, family.scopes[name], workflow=found["id"], step="a")
            ) == {k for k in meant if family.inherits(name, k)}

        lookups = "".join(
            f"""{name}: node(id: "{studio.ids[f"{name}.1"]}") {{
              ... on WorkflowVersion {{ descendants{RELATIVES} }} }}"""
            for name in family.scopes
        ) + "".join(f'{k}: node(id: "{world.ids[k]}") {{ {IMPACT} }}' for k in family.attached)
        answers = {name: found for name, found in api.query(f"{{ {lookups} }}").items() if found}
        assert answers.keys() == visible | items
        for name in visible:
            expected = family.past(f"{name}.1", visible, forwards=True)
            assert distances(answers[name]["descendants"]) | {f"{name}.1": 0} == expected
        for k in items:
            reached = {studio.name(one["id"]) for one in answers[k]["impact"]["nodes"]}
            assert reached == {name for name in visible if family.reaches(name, k)}
