"""The callers in a world, and a new one of whatever an operation uses up. None of this is timed."""

import secrets
from functools import cached_property
from pathlib import Path
from typing import Any

from benchmarks.harness import Caller, Server
from benchmarks.operations.world import World
from tests.sso.issuers import Signer

Values = dict[str, Any]
DEFINITION = {"name": "Short", "steps": [{"key": "check", "kind": "TASK", "name": "Check"}]}
LONG_AGO = "2020-01-01T00:00:00Z"
_DEACTIVATE = "mutation($actor: String!) { actorDeactivate(input: {actor: $actor}) { __typename } }"


def made(caller: Caller, mutation: str, field: str, /, **input: object) -> str:
    return str(caller.do(mutation, f"{field} {{ id }}", **input)[field]["id"])


class Stage:
    def __init__(self, server: Server, world: World, issuer: Signer, folder: Path) -> None:
        self.server, self.world, self.issuer, self._folder = server, world, issuer, folder
        self.root, self.department, self.workspace = world.root, world.department, world.workspace
        self.operator, self.admin = server.operator(), Caller(server.url, world.key)
        self.bot = self.admin.as_actor("bot")
        self.admin.do("agentPermissionsSet", agent="bot", tools=[{"tool": "pay", "effect": "ASK"}])

    @cached_property
    def writer(self) -> Caller:
        """Proposes, so that the admin may decide."""
        return self.admin.as_actor(self.member("WRITER"))

    def name(self) -> str:
        return f"n{secrets.token_hex(5)}"

    def text(self) -> str:
        return f"Supplier {self.name()} is paid within thirty days."

    def file(self, suffix: str, content: str = "") -> str:
        path = self._folder / f"{self.name()}{suffix}"
        if content:
            path.write_text(content, encoding="utf-8")
        return str(path)

    # The organization

    def organization(self) -> str:
        self.server.organization(slug := self.name())
        return slug

    def scope(self, level: str = "WORKSPACE") -> str:
        self.admin.do("scopeCreate", parent=self.root, level=level, slug=(slug := self.name()))
        return f"{self.root}/{slug}"

    def displaced(self) -> str:
        """The first department, which the caller must move back."""
        holder = self.scope("DEPARTMENT")
        return made(self.admin, "scopeMove", "scope", scope=self.department, parent=holder)

    def member(self, role: str = "READER") -> str:
        self.admin.do("userCreate", handle=(handle := self.name()))
        self.admin.do("roleGrant", actor=handle, role=role, scope=self.root)
        return handle

    def agent(self) -> str:
        self.admin.do("agentCreate", handle=(handle := self.name()), home=self.workspace)
        return handle

    def deactivated(self, handle: str) -> str:
        self.admin.ask(_DEACTIVATE, actor=handle)
        return handle

    def erased(self) -> str:
        return str(self.admin.do("userDelete", "id", user=self.member())["id"])

    def key(self) -> str:
        return made(self.admin, "keyCreate", "key", actor="bot")

    def key_file(self, environment: str) -> str:
        issued = self.admin.do("keyCreate", "secret", actor="admin", environment=environment)
        return self.file(".key", issued["secret"])

    def sign_on(self, admin: Caller | None = None) -> str:
        """Returns the audience."""
        audiences = [{"name": (name := self.name())}]
        (admin or self.admin).do("singleSignOnSet", issuer=self.issuer.url, audiences=audiences)
        return name

    def with_sign_on(self) -> Caller:
        self.sign_on()
        return self.admin

    def signed_in(self, slug: str | None = None) -> Caller:
        """The admin of a new organization, since forbidding keys would end the world's own."""
        admin = self.server.organization(slug or self.name())
        audience = self.sign_on(admin)
        admin.do("userLink", user="admin", subject="admin")
        return Caller(admin.url, self.issuer.sign("admin", audience))

    def keyless(self) -> str:
        self.signed_in(slug := self.name()).ask("mutation { keysForbid { revoked } }")
        return slug

    # Knowledge

    def item(self, **fields: object) -> str:
        return self.admin.remember([{"scope": self.workspace, "text": self.text(), **fields}])[0]

    def retired(self) -> str:
        return made(self.admin, "retire", "knowledge", id=self.item())

    def session(self) -> str:
        self.item(session=(name := self.name()))
        return name

    def flagged(self) -> str:
        source = self.item()
        promotion = {"knowledge": source, "to": self.department}
        copy = self.approved(made(self.writer, "promotionPropose", "proposal", **promotion))
        self.admin.do("revise", id=source, text=self.text())
        return copy

    def thread(self) -> Values:
        place = {"scope": self.workspace, "thread": self.name()}
        self.admin.remember([place | {"text": self.text()} for _ in range(5)])
        return place

    def summary(self) -> str:
        return self.approved(made(self.writer, "compactionPropose", "proposal", **self.thread()))

    # Runs and the gate

    def run(self) -> str:
        return made(self.bot, "runRecord", "run", scope=self.workspace, output={"total": 1})

    def review(self, **fields: object) -> str:
        fields = {"verdict": "CONFIRMED"} | fields
        return made(self.admin, "runReview", "review", run=self.run(), **fields)

    def learning(self) -> Values:
        return {"scope": self.workspace, "text": self.text(), "reviews": [self.review()]}

    def proposal(self) -> str:
        return made(self.bot, "learningPropose", "proposal", **self.learning())

    def approved(self, proposal: str) -> str:
        result = "proposal { result { id } }"
        decided = self.admin.do("proposalDecide", result, proposal=proposal, approve=True)
        return str(decided["proposal"]["result"]["id"])

    def recommendation(self) -> str:
        field = self.name()
        for _ in range(3):
            self.review(verdict="CORRECTED", correction={"total": 1, field: 2})
        query = "query($in: String) { recommendations(scope: $in) { nodes { id kind } } }"
        found = self.admin.ask(query, **{"in": self.workspace})["nodes"]
        return str(next(one["id"] for one in found if one["kind"] == "RECURRING_CORRECTION"))

    def invocation(self) -> str:
        return made(self.bot, "invocationStart", "invocation")

    def call(self) -> Values:
        return {"invocation": self.invocation(), "tool": "pay", "callId": "1"}

    def approval(self) -> str:
        return made(self.bot, "toolAuthorize", "approval", **self.call())

    def waiting(self) -> str:
        self.bot.do("toolAuthorize", **(call := self.call()))
        return str(call["invocation"])

    def paused(self) -> str:
        call = self.call()
        approval = made(self.bot, "toolAuthorize", "approval", **call)
        self.bot.do("invocationPause", invocation=call["invocation"], state={})
        self.admin.do("approvalDecide", approval=approval, approve=True)
        return str(call["invocation"])

    # Workflows

    def head(self, workflow: str | None = None) -> str:
        query = "query($id: ID!) { workflow(id: $id) { head { id } } }"
        return str(self.admin.ask(query, id=workflow or self.world.workflow)["head"]["id"])

    def bpmn(self) -> str:
        query = "query($id: ID!) { workflow(id: $id) { head { export(format: BPMN) } } }"
        return str(self.admin.ask(query, id=self.world.workflow)["head"]["export"])

    def edit(self) -> Values:
        step = {"key": "s1", "kind": "TASK", "name": self.name()}
        return {"base": self.head(), "edits": [{"step": step}]}

    def superseded(self) -> str:
        self.admin.do("workflowCommit", **(edit := self.edit()))
        return str(edit["base"])

    def fork(self) -> str:
        place = {"scope": self.workspace, "name": self.name()}
        return made(self.admin, "workflowFork", "workflow", version=self.head(), **place)

    def behind(self) -> str:
        fork = self.fork()
        self.superseded()
        return fork

    def archived(self) -> str:
        return made(self.admin, "workflowArchive", "workflow", workflow=self.fork())
