"""Random work at the gate, held against a model that is built only from what the test did."""

from collections import Counter
from itertools import count

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from tests.support.api import Refused

WORLD = """
scopes: [acme/east, acme/west, globex/east]
users:
  eve: {acme/east: REVIEWER}
  eli: {acme/east: WRITER}
  wes: {acme/west: REVIEWER}
  ola: {acme: REVIEWER}
  gus: {globex: REVIEWER}
agents:
  bot: {home: acme/east, actsForUsers: true}
"""
# For each caller: the subtree where it works, and whether it reviews there.
CALLERS = {
    "eve": ("acme/east", True),
    "eli": ("acme/east", False),
    "wes": ("acme/west", True),
    "bot": ("acme/east", False),
    "bot for eve": ("acme/east", False),
    "acme": ("acme", True),
    "ola": ("acme", True),
    "gus": ("globex", True),
    "globex": ("globex", True),
}
WORKSPACES = ["acme/east", "acme/west", "globex/east"]
EXPECTED = {"NOT_FOUND", "FORBIDDEN", "CONFLICT", "POLICY_VIOLATION", "INVALID_INPUT"}
SEEN = Counter()


def under(scope, top):
    return f"{scope}/".startswith(f"{top}/")


def selves(caller):
    return set(caller.split(" for "))


def reviews_at(caller, scope):
    top, reviewer = CALLERS[caller]
    return reviewer and under(scope, top)


def reads_item(caller, item):
    top = CALLERS[caller][0]
    return under(item["scope"], top) or under(top, item["scope"])


def reads_proposal(caller, proposal):
    owner = proposal["by"].split(" for ")[-1]
    return owner in selves(caller) or reviews_at(caller, proposal["scope"])


def reads_run(caller, run):
    return bool(selves(run["by"]) & selves(caller)) or reviews_at(caller, run["scope"])


def machine(load_world):
    class Gate(RuleBasedStateMachine):
        @initialize(random=st.randoms(use_true_random=True))
        def start(self, random):
            self.random = random
            self.world = load_world(WORLD)
            self.texts = (f"Lesson number {n}." for n in count())
            self.runs, self.reviews, self.proposals, self.items = {}, {}, {}, {}

        def attempt(self, caller, mutation, field, selection="id", /, **input):
            try:
                done = self.world.api(caller).call(mutation, f"{field} {{ {selection} }}", **input)
            except Refused as refusal:
                assert refusal.code in EXPECTED, refusal
                SEEN[refusal.code] += 1
                return None
            SEEN[mutation] += 1
            return done[field]

        def someone(self, random, likely):
            """Mostly a caller who can act, or nothing would get far. Sometimes anybody."""
            able = [caller for caller in CALLERS if likely(caller)]
            return random.choice(able if able and random.random() < 0.8 else list(CALLERS))

        @rule()
        def work(self):
            """A few steps at a time, since a long chain is what reaches the deepest states."""
            steps = [self.run, self.review, self.propose, self.promote, self.edit, self.decide]
            for step in self.random.choices(steps, (1, 1, 2, 3, 2, 5), k=4):
                step(self.random)
            if self.random.random() < 0.15:
                self.check(self.random.choice(list(CALLERS)))

        def run(self, random):
            scope = random.choice(WORKSPACES)
            by = self.someone(random, lambda caller: under(scope, CALLERS[caller][0]))
            if view := self.attempt_recall(by, scope):
                input = {"scope": self.world.path(scope), "used": view["used"]}
                if run := self.attempt(by, "runRecord", "run", **input):
                    self.runs[run["id"]] = {"by": by, "scope": scope}

        def attempt_recall(self, caller, scope):
            try:
                return self.world.view(caller, "used", scope)
            except Refused:
                return None

        def review(self, random):
            if not self.runs:
                return self.run(random)
            id, run = random.choice(list(self.runs.items()))
            by = self.someone(random, lambda caller: reviews_at(caller, run["scope"]))
            verdict = random.choice(["CONFIRMED", "CORRECTED", "REJECTED"])
            if review := self.attempt(by, "runReview", "review", run=id, verdict=verdict):
                self.reviews[review["id"]] = run
            return None

        def propose(self, random):
            if not self.reviews:
                return self.review(random)
            id, run = random.choice(list(self.reviews.items()))
            by = self.someone(random, lambda caller: reads_run(caller, run))
            cited = [id] if random.random() < 0.9 else []
            scope, key = run["scope"], random.choice([None, "a"])
            input = {"scope": self.world.path(scope), "reviews": cited, "key": key}
            if self.open(by, "learningPropose", scope, bool(cited), **input):
                assert cited and reads_run(by, run)
            return None

        def promote(self, random):
            if self.items:
                id, item = random.choice(list(self.items.items()))
                by = self.someone(random, lambda caller: under(item["scope"], CALLERS[caller][0]))
                to = random.choice([item["scope"].partition("/")[0]] * 4 + WORKSPACES + ["globex"])
                input = {"knowledge": id, "to": self.world.path(to)}
                if self.open(by, "promotionPropose", to, True, **input):
                    assert reads_item(by, item) and under(item["scope"], to)

        def edit(self, random):
            if not self.items:
                return
            id, item = random.choice(list(self.items.items()))
            by = self.someone(random, lambda caller: reviews_at(caller, item["scope"]))
            assert not self.attempt(by, "revise", "knowledge", id=id, text=next(self.texts))
            if random.random() < 0.4:
                self.attempt(by, "revise", "knowledge", id=id, tags=[next(self.texts)])
            else:
                cited = [r for r, run in self.reviews.items() if reads_run(by, run)][-1:]
                self.open(
                    by, "changePropose", item["scope"], bool(cited), knowledge=id, reviews=cited
                )

        def open(self, by, mutation, at, reviewed, /, **input):
            text = next(self.texts)
            if made := self.attempt(by, mutation, "proposal", text=text, **input):
                facts = {"by": by, "scope": at, "text": text, "reviewed": reviewed, "open": True}
                self.proposals[made["id"]] = facts
            return made

        def decide(self, random):
            waiting = [id for id, one in self.proposals.items() if one["open"]]
            if not waiting:
                return self.propose(random)
            id = random.choice(waiting[-3:] if random.random() < 0.9 else list(self.proposals))
            proposal = self.proposals[id]
            by = self.someone(random, lambda caller: reviews_at(caller, proposal["scope"]))
            if random.random() < 0.1:
                done = self.attempt(proposal["by"], "proposalWithdraw", "proposal", proposal=id)
            else:
                approve = random.random() < 0.85
                text = next(self.texts) if approve and random.random() < 0.3 else None
                input = {"proposal": id, "approve": approve, "text": text}
                if done := self.attempt(by, "proposalDecide", "proposal", "result { id }", **input):
                    assert reviews_at(by, proposal["scope"])
                    assert not selves(by) & selves(proposal["by"])
                    if approve:
                        assert proposal["reviewed"]
                        facts = {"scope": proposal["scope"], "text": text or proposal["text"]}
                        self.items[done["result"]["id"]] = facts
                        SEEN["approved at " + ("top", "workspace")["/" in proposal["scope"]]] += 1
            assert proposal["open"] or not done
            proposal["open"] &= not done
            return None

        def teardown(self):
            for caller in CALLERS if hasattr(self, "world") else ():
                self.check(caller)

        def check(self, caller):
            """Each caller finds the approved texts that reach it, and nothing else by any path."""
            api = self.world.api(caller)
            items = {id: one for id, one in self.items.items() if reads_item(caller, one)}
            proposals = {id for id, one in self.proposals.items() if reads_proposal(caller, one)}
            evidence = {
                id for id, run in (self.runs | self.reviews).items() if reads_run(caller, run)
            }

            scopes = api.call("scopes", "nodes { knowledge(first: 100) { nodes { id text } } }")
            listed = {i["id"]: i["text"] for s in scopes["nodes"] for i in s["knowledge"]["nodes"]}
            assert listed == {id: one["text"] for id, one in items.items()}, caller

            states = ["OPEN", "APPROVED", "REJECTED", "STALE", "WITHDRAWN"]
            side = "{ count reviews { id } }"
            selection = f"""totalCount nodes {{ id reviews {{ id }} result {{ id }}
              evaluation {{ supporting {side} contrary {side} conflicts {{ id }} }} }}"""
            inbox = api.call("inbox", selection, filter={"states": states}, first=100)
            assert {one["id"] for one in inbox["nodes"]} == proposals, caller
            assert inbox["totalCount"] == len(proposals)

            shown = set(ids_in(inbox))
            for id in self.items:
                both = api.query(LINEAGES, id=id)
                assert (both["back"] is not None) == (id in items), caller
                shown |= set(ids_in(both))
            known = {*self.items, *self.proposals, *self.runs, *self.reviews}
            assert shown & known <= {*items, *proposals, *evidence}, caller

    return Gate


LINEAGES = """query($id: ID!) {
  back: lineage(knowledge: $id, first: 200) { nodes { id } }
  forward: lineage(knowledge: $id, direction: FORWARD, first: 200) { nodes { id } } }"""


def ids_in(answer):
    if isinstance(answer, dict) and "id" in answer:
        yield answer["id"]
    if isinstance(answer, dict | list):
        for part in answer.values() if isinstance(answer, dict) else answer:
            yield from ids_in(part)


def test_no_learning_skips_the_gate_and_nothing_leaks(load_world):
    quick = settings(max_examples=3, stateful_step_count=20, phases=[Phase.generate])
    run_state_machine_as_test(machine(load_world), settings=quick)
    deep = ["approved at workspace", "approved at top", "changePropose", "CONFLICT", "FORBIDDEN"]
    assert all(SEEN[outcome] for outcome in deep), SEEN
