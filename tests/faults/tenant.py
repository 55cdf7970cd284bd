"""One organization's callers. Each story is told over and over, by a thread of its own.

Every tenant and workspace uses the same tags and handles, and each text begins with its scope, so
whatever crosses a boundary is both found and recognized.
"""

from itertools import count

from tests.faults.history import Mark, Read, Write
from tests.support.api import Api, Refused

WORKSPACES = ("claims", "payables")
BATCHES_ON_A_SHELF = 6
COUNTER = "counter"


class Tenant:
    def __init__(self, slug, operator, urls, history):
        self.slug, self._urls, self._history = slug, urls, history
        self.admin = Api(
            urls[0], operator.call("organizationCreate", "secret", slug=slug)["secret"]
        )
        self.scopes = [f"{slug}/{name}" for name in WORKSPACES]
        self.members, self.counters = {}, {}
        self.shelf = "shelf-0"
        self._batches, self._serial = count(), count()
        for name, scope in zip(WORKSPACES, self.scopes, strict=True):
            self.admin.call("scopeCreate", parent=slug, level="WORKSPACE", slug=name)
            self.members[scope] = self.enrol(self.admin, name, scope)
            item = {"scope": scope, "text": f"{scope} revision 1", "tags": [COUNTER]}
            self.counters[scope] = self.admin.remember(**item)["id"]

    def write_batch(self, draw):
        """One transaction over both workspaces, read back at once through either server."""
        number = next(self._batches)
        self.shelf = shelf = f"shelf-{number // BATCHES_ON_A_SHELF}"
        marks = [
            Mark(scope, f"batch {number} note {note}")
            for scope in self.scopes
            for note in range(draw.randint(2, 6))
        ]
        items = [{"scope": mark.scope, "text": " ".join(mark), "tags": [shelf]} for mark in marks]
        self._write(marks, self._any(self.admin, draw), "remember", shelf=shelf, items=items)
        scope = draw.choice(self.scopes)
        self.read(draw, self.members[scope], scope, shelf)

    def revise(self, draw):
        scope = draw.choice(self.scopes)
        member, id = self.members[scope], self.counters[scope]
        version = self._any(member, draw).node(id, "Knowledge", "version")["version"]
        mark = Mark(scope, f"revision {version + 1}")
        change = {"id": id, "expectedVersion": version, "text": " ".join(mark)}
        try:
            self._write([mark], self._any(member, draw), "revise", shelf=COUNTER, **change)
        except Refused as refusal:
            if refusal.code != "CONFLICT":  # an unacknowledged revision may land late
                raise
        self.read(draw, member, scope, COUNTER)

    def look_around(self, draw):
        """Reads that race the writes, one of them where the caller has no role."""
        home, elsewhere = draw.sample(self.scopes, 2)
        shelf = draw.choice([self.shelf, self.shelf, COUNTER])
        self.read(draw, self.members[home], home, shelf)
        self.read(draw, self.members[home], elsewhere, shelf, allowed=False)

    def learn(self, draw):
        """Runs, a review, a proposal and its approval, which must bring its item with it."""
        scope, name = draw.choice(self.scopes), f"lesson-{next(self._serial)}"
        member = self.members[scope]

        def step(marks, caller, *call, **input):
            marks = [Mark(scope, what) for what in marks]
            return self._write(marks, self._any(caller, draw), *call, **input)

        runs = [{"scope": scope, "runKey": f"{name}-{n}", "output": n} for n in range(3)]
        marks = [f"run {run['runKey']}" for run in runs]
        run = step(marks, member, "runRecordBatch", "runs { id }", runs=runs)["runs"][0]["id"]
        verdict = {"run": run, "verdict": "CONFIRMED"}
        review = step([f"review {name}-0"], self.admin, "runReview", "review { id }", **verdict)
        lesson = {"scope": scope, "text": f"{scope} {name}", "reviews": [review["review"]["id"]]}
        proposed = step(
            [f"proposed {name}"], member, "learningPropose", "proposal { id }", **lesson
        )
        decision = {"proposal": proposed["proposal"]["id"], "approve": True}
        step([f"approved {name}", name], self.admin, "proposalDecide", **decision)

    def visit(self, draw):
        """A user is let in, shut out, and erased by a background job."""
        scope, handle = draw.choice(self.scopes), f"visitor-{next(self._serial)}"
        visitor = self.enrol(self._any(self.admin, draw), handle, scope)
        self.read(draw, visitor, scope, COUNTER)
        self._any(visitor, draw).call("runRecord", scope=scope, runKey=handle)
        role = {"actor": handle, "scope": scope, "role": "WRITER"}
        marks = [Mark(scope, f"revoked {handle}")]
        self._write(marks, self._any(self.admin, draw), "roleRevoke", **role)
        self.read(draw, visitor, scope, COUNTER, allowed=False)
        marks = [Mark(scope, f"erased {handle}"), Mark(scope, f"no run of {handle}")]
        self._write(marks, self._any(self.admin, draw), "userDelete", user=handle)

    STORIES = (write_batch, revise, look_around, learn, visit)

    def enrol(self, admin, handle, scope):
        admin.call("userCreate", handle=handle)
        admin.call("roleGrant", actor=handle, scope=scope, role="WRITER")
        return Api(admin.url, admin.call("keyCreate", "secret", actor=handle)["secret"])

    def read(self, draw, caller, scope, shelf, allowed=True):
        caller, began = self._any(caller, draw), self._history.now()
        try:
            texts = draw.choice([recalled, listed])(caller, scope, shelf)
        except Refused as refusal:
            if refusal.code != "NOT_FOUND":
                raise
            texts = []
        found = frozenset(mark for text in texts for mark in _marks(text))
        self._history.reads.append(Read(scope, shelf, began, found, allowed))

    def _write(self, marks, caller, *call, shelf=None, **input):
        self._history.writes.append(write := Write(frozenset(marks), shelf))
        answer = caller.call(*call, **input)
        write.acknowledged = self._history.now()
        return answer

    def _any(self, caller, draw):
        return caller.at(draw.choice(self._urls))


def recalled(caller, scope, shelf):
    asked = {"scope": scope, "query": "batch revision", "filter": {"tags": [shelf]}}
    view = caller.call("recall", "items { knowledge { text } }", **asked, limit=100, budget=20_000)
    return [item["knowledge"]["text"] for item in view["items"]]


def listed(caller, scope, shelf):
    selection = f'knowledge(first: 100, filter: {{tags: ["{shelf}"]}}) {{ nodes {{ text }} }}'
    found = caller.call("scope", selection, path=scope)
    return [item["text"] for item in found["knowledge"]["nodes"]] if found else []


def _marks(text):
    """A revision vouches for all before it."""
    scope, what = text.split(" ", 1)
    if what.startswith("revision "):
        return [Mark(scope, f"revision {n + 1}") for n in range(int(what.split()[1]))]
    return [Mark(scope, what)]
