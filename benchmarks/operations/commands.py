"""A recipe for each command that talks to a server: the words that follow the command's name."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import orjson

from benchmarks.harness import Caller
from benchmarks.operations.stage import LONG_AGO, Stage

UNTIMED = {"mcp"}
"""It serves until it is stopped. `benchmarks.clients` times what it adds."""


class Line(NamedTuple):
    by: Caller | None
    """By default, the organization's admin."""
    words: tuple[str, ...]


def line(*words: str, by: Caller | None = None) -> Line:
    return Line(by, words)


def remote(command: Any, path: tuple[str, ...] = ()) -> Iterator[str]:
    """The names of the commands that take a server's address."""
    for name, verb in getattr(command, "commands", {}).items():
        yield from remote(verb, (*path, name))
    if any(parameter.name == "url" for parameter in command.params):
        yield " ".join(path)


def _plan(s: Stage) -> str:
    plan = {"knowledge": [{"scope": s.root, "text": s.text()}], "users": {s.name(): {}}}
    return s.file(".yaml", orjson.dumps(plan).decode())


_PLAIN = """whoami, tree, queue, user list, agent list, approvals list, invocations list,
audit list, audit verify, key list, scope list, inbox list, role list, run list, run reviews,
run stats, sso show, workflow list"""

RECIPES: dict[str, Callable[[Stage], Line]] = {
    **dict.fromkeys(map(str.strip, _PLAIN.split(",")), lambda s: line()),
    "graphql": lambda s: line("{ viewer { environment } }"),
    # Knowledge
    "recall": lambda s: line(s.text(), "--scope", s.workspace),
    "explain": lambda s: line(s.text(), "--scope", s.workspace),
    "list": lambda s: line("--scope", s.root),
    "show": lambda s: line(s.world.item),
    "history": lambda s: line(s.world.item),
    "changes": lambda s: line("--scope", s.workspace, "--since", LONG_AGO),
    "lineage": lambda s: line(s.world.learning, "--forward"),
    "download": lambda s: line(s.file(".csv"), "--scope", s.workspace),
    "copy": lambda s: line(
        *("--scope", f"{s.department}/w2", "--to-key-file", s.key_file("TEST"), "--dry-run")
    ),
    "remember": lambda s: line(s.text(), "--scope", s.root),
    "ingest": lambda s: line(s.file(".md", s.text()), "--scope", s.root),
    "revise": lambda s: line(s.world.item, s.text()),
    "retire": lambda s: line(s.item()),
    "unretire": lambda s: line(s.retired()),
    "forget": lambda s: line(s.item(), "--yes"),
    "settle": lambda s: line("--winner", s.item(), "--loser", s.item(scope=s.root)),
    "confirm": lambda s: line(s.item()),
    "consolidate": lambda s: line("--scope", s.department),
    "end-session": lambda s: line(s.session(), "--yes"),
    # The organization
    "apply": lambda s: line(_plan(s)),
    "org list": lambda s: line(by=s.operator),
    "org create": lambda s: line(s.name(), by=s.operator),
    "org delete": lambda s: line(s.organization(), "--yes", by=s.operator),
    "scope create": lambda s: line(f"{s.root}/{s.name()}"),
    "scope update": lambda s: line(s.department, "--name", s.name()),
    "scope move": lambda s: line(s.displaced(), s.root),
    "scope delete": lambda s: line(s.scope(), "--yes"),
    "policy show": lambda s: line(s.workspace),
    "policy set": lambda s: line(s.root, "dlp.phones=redact"),
    "user create": lambda s: line(s.name()),
    "user update": lambda s: line(s.member(), "--name", s.name()),
    "user export": lambda s: line(s.member(), s.file(".jsonl")),
    "user deactivate": lambda s: line(s.member()),
    "user reactivate": lambda s: line(s.deactivated(s.member())),
    "user delete": lambda s: line(s.member(), "--yes"),
    "user opt-out": lambda s: line(by=s.writer),
    "user opt-in": lambda s: line(by=s.writer),
    "erasure": lambda s: line(s.erased()),
    "agent create": lambda s: line(s.name(), "--home", s.workspace),
    "agent update": lambda s: line("bot", "--name", s.name()),
    "agent deactivate": lambda s: line(s.agent()),
    "agent reactivate": lambda s: line(s.deactivated(s.agent())),
    "agent delete": lambda s: line(s.agent(), "--yes"),
    "role grant": lambda s: line(s.member(), "writer", s.root),
    "role revoke": lambda s: line(s.member(), "reader", s.root),
    "key create": lambda s: line("bot"),
    "key update": lambda s: line(s.key(), "--name", s.name()),
    "key revoke": lambda s: line(s.key()),
    "sso set": lambda s: line(s.issuer.url, "--explorer", s.name(), "--yes"),
    "sso remove": lambda s: line("--yes", by=s.with_sign_on()),
    "sso link": lambda s: line(s.member(), s.name(), by=s.with_sign_on()),
    "sso forbid-keys": lambda s: line("--yes", by=s.signed_in()),
    "sso permit-keys": lambda s: line(s.keyless(), by=s.operator),
    # Runs and the gate
    "run record": lambda s: line("--scope", s.workspace, by=s.bot),
    "run show": lambda s: line(s.run()),
    "run review": lambda s: line(s.run(), "confirmed"),
    "propose learning": lambda s: line(
        s.text(), "--scope", s.workspace, "--review", s.review(), by=s.bot
    ),
    "propose change": lambda s: line(s.item(), s.text(), by=s.writer),
    "propose promotion": lambda s: line(s.item(), s.root, by=s.writer),
    "inbox show": lambda s: line(s.proposal()),
    "inbox approve": lambda s: line(s.proposal()),
    "inbox reject": lambda s: line(s.proposal(), "--note", "Not so."),
    "inbox withdraw": lambda s: line(s.proposal(), by=s.bot),
    "approvals approve": lambda s: line(s.approval()),
    "approvals reject": lambda s: line(s.approval()),
    "invocations cancel": lambda s: line(s.invocation()),
    # Workflows
    "workflow show": lambda s: line(s.world.workflow),
    "workflow log": lambda s: line(s.world.workflow),
    "workflow diff": lambda s: line(s.superseded(), s.world.workflow),
    "workflow export": lambda s: line(s.world.workflow, "--format", "bpmn"),
    "workflow import": lambda s: line(
        s.file(".bpmn", s.bpmn()),
        *("--scope", s.workspace, "--name", s.name()),
    ),
    "workflow fork": lambda s: line(s.world.workflow, "--scope", s.workspace, "--name", s.name()),
    "workflow merge": lambda s: line(s.behind()),
    "workflow revert": lambda s: line(s.superseded()),
    "workflow rename": lambda s: line(s.world.workflow, s.name()),
    "workflow archive": lambda s: line(s.fork()),
    "workflow restore": lambda s: line(s.archived()),
}
