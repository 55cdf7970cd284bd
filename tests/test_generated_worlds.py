"""Random organizations, held against the oracle on every write and every read path."""

from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from tests.support import oracle
from tests.support.api import Refused
from tests.support.facts import Who, above
from tests.support.world import World

LEAVES = ["acme/ops/a", "acme/ops/eu/b", "acme/ops-eu", "acme/o_s"]
ROLES = ["READER", "WRITER", "WRITER", "REVIEWER", "REVIEWER", "ADMIN", "AUDITOR"]
WRITE_SCOPES = ["SESSION", "RUN", "DOCUMENT", "USER", "AGENT", "WORKSPACE", "DEPARTMENT"]
BINDINGS = [{}] * 5 + [{"session": "s"}, {"session": "t"}, {"runKey": "r"}, {"document": "d"}]


def invent(random):
    leaves = random.sample(LEAVES, 2)
    scopes = sorted({scope for leaf in leaves for scope in above(leaf)} - {"platform"})

    def roles(least):
        return {
            scope: random.choice(ROLES) for scope in random.sample(scopes, random.randint(least, 2))
        }

    def agent(acts):
        return {
            "home": random.choice(scopes),
            "actsForUsers": acts,
            "writeScopes": random.sample(WRITE_SCOPES, 5),
            "roles": roles(0) if random.random() < 0.4 else {},
        }

    return {
        "scopes": [*leaves, "globex/ops"],
        "users": {"ana": roles(1), "lee": roles(0)},
        "agents": {"bot": agent(True), "tool": agent(False)},
    }


def attempt_write(world, random, name):
    facts = world.facts
    by = random.choice([*facts.callers()[:11], "acme", "acme", "acme@TEST"])
    who = Who.parse(by)
    near = [scope for scope in facts.scopes if oracle.stands(facts, who, scope)]
    given = {
        "scope": random.choice(near * 4 + list(facts.scopes)),
        "kind": random.choice(["MEMORY"] * 5 + ["SKILL", "GUIDELINE"]),
        "text": f"This is {name}.",
        **random.choice([{}, {}, {"key": "a"}, {"key": "a"}, {"key": "b"}]),
        **random.choice([{}] * 4 + [{"about": about} for about in ("ALL", "USER", "AGENT")]),
        **random.choice(BINDINGS),
    }
    if "about" not in given and facts.actors[who.actor]["organization"] == "acme":
        given |= random.choice([{}] * 5 + [{"actor": actor} for actor in ("ana", "bot", "tool")])
    item = facts.place(who, given) | {"name": name, "order": 10**6}
    place = ["environment", "scope", "kind", "about", "actor", "owner", "key"]
    place += ["session", "runKey", "document"]
    if item["key"] and any(all(o[f] == item[f] for f in place) for o in facts.items.values()):
        return  # that would revise an item, which has tests of its own
    path = above(item["scope"])
    beaten = [
        other["name"]
        for other in facts.items.values()
        if other["scope"] in path
        and not other.get("pending")
        and oracle.reads(facts, who, other)
        and not (other["actor"] and item["actor"])
        and not (other["session"] and item["session"])
        and oracle.hides(item | {"overrides": [other["name"]]}, other)
        and oracle.precedence(item, path) < oracle.precedence(other, path)
    ]
    if beaten and random.random() < 0.5:
        given["overrides"] = [random.choice(beaten)]

    try:
        world.remember(name, by, **given)
    except Refused as refusal:
        assert not oracle.may_write(facts, who, item), (by, given, refusal)
        assert (refusal.code == "NOT_FOUND") <= (not oracle.sees(facts, who, item["scope"]))
    else:
        assert oracle.may_write(facts, who, item), (by, given)


def attempt_change(world, random):
    name, by = random.choice(sorted(world.facts.items)), random.choice(world.facts.callers())
    who, item = Who.parse(by), world.facts.items[name]
    if item.get("pending") or oracle.waits(world.facts, who, item):
        return  # changes that wait have tests of their own
    try:
        random.choice([world.retire, world.forget])(by, name)
    except Refused as refusal:
        assert not oracle.may_write(world.facts, who, item), (by, item, refusal)
        assert refusal.code == (
            "FORBIDDEN" if oracle.reads(world.facts, who, item) else "NOT_FOUND"
        )
    else:
        assert oracle.may_write(world.facts, who, item), (by, item)


@settings(max_examples=8, phases=[Phase.generate])
@given(random=st.randoms(use_true_random=True))
def test_every_read_path_agrees_with_the_oracle(operator, random):
    world = World(operator)
    try:
        world.load(invent(random))
        for number in range(45):
            attempt_write(world, random, f"item{number}")
        assert len(world.facts.items) >= 8
        world.check()

        for name in list(world.proposals)[::2]:
            world.approve(f"acme@{world.facts.items[name]['environment']}", name)
        for _ in range(12):
            attempt_change(world, random)
        world.check(session="s", runKey="r", documents=["d"], query="item1")
    finally:
        world.close()
