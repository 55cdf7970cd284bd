"""Builds the stored backup of this format, and what the API said of it at the time.

    python -m tests.backup.storing

Once a release has written a format, its stored files never change: they stand for users' backups.
"""

import json
import tempfile
from functools import partial
from pathlib import Path

from graphql import get_named_type, is_leaf_type, is_required_argument

from tests.backup.hosting import STORED, Host
from tests.support.api import Api
from tests.transfer.story import Company
from worklore import Worklore, access, audit, backup
from worklore.access.sign_on import NewSignOn, set_sign_on
from worklore.api.schema import executable
from worklore.backup import archive, journal
from worklore.graph.managed import ManagedNeo4j

NODES = {type.name for type in executable.get_possible_types(executable.type_map["Node"])}
# These are worked out from the clock, or counted in the background.
_UNSTEADY = {"seconds", "usage", "uses", "lastUsedOn"}


def selection(type, depth=2):
    """Every field that needs no argument, down to the ids of other nodes."""
    fields = []
    for name, field in type.fields.items():
        inner = get_named_type(field.type)
        if name in _UNSTEADY or any(map(is_required_argument, field.args.values())):
            continue
        if is_leaf_type(inner):
            fields.append(name)
        elif "id" in getattr(inner, "fields", ()):
            fields.append(f"{name} {{ id }}")
        elif depth and hasattr(inner, "fields") and inner.name != "PageInfo":
            fields += [f"{name} {{ {found} }}" for found in [selection(inner, depth - 1)] if found]
    return " ".join(field for field in fields if not field.endswith(("cursor", "Cursor")))


def readings(graph, callers):
    """Each node that has a type in the API, as the first of the callers who sees it."""
    queries, answers = {}, []
    for type in sorted(NODES):
        query = f"query($id: ID!) {{ node(id: $id) {{ ... on {type} {{ %s }} }} }}"
        queries[type] = query % selection(executable.type_map[type])
        found = graph.script(f"MATCH (n:{type}) WHERE n.id =~ '[a-z]+_[0-9a-f]+' RETURN n.id AS id")
        for id in sorted(row["id"] for row in found):
            said = ((who, api.post(queries[type], id=id)) for who, api in callers.items())
            who, answer = next((w, a) for w, a in said if "errors" not in a and a["data"]["node"])
            answers.append({"by": who, "type": type, "id": id, "node": answer["data"]["node"]})
    assert {answer["type"] for answer in answers} == NODES
    return queries, answers


def add_sign_on(secret, tx, audience="worklore"):
    """Beneath the API, which would want the issuer allowed and running."""
    admin = access.identify(tx, access.Credentials.of(secret))
    new = NewSignOn(issuer="https://issuer.example", audiences=[{"name": audience}])
    set_sign_on(tx, admin, new, lambda _: [new.issuer])


def build(host, name):
    with host.serving() as server, server.upkeep.paused():
        graph, operator = server.services.graph, host.operator(server)
        company = Company(operator, graph, host.folder)
        admin, bot = company.admin, company.admin.create_key("bot").secret
        callers = {
            "admin": Api(server.url, company.secret),
            "admin in test": Api(server.url, admin.create_key("admin", "TEST").secret),
            "bot for ana": Api(server.url, bot, "ana"),
            "bot for a guest": Api(server.url, bot, "a guest"),
            "operator": operator,
        }
        graph.write(partial(add_sign_on, company.secret))
        # Of another organization, so that replaying changes none of the answers.
        other = Worklore(server.url, company.operator.create_organization("other").secret)
        doomed = other.remember("Forgotten after the backup.", scope="other")
        audit.seal(graph, callers["admin"].call("scope", "id", path=company.slug)["id"])
        callers["other"] = Api(server.url, other.create_key("admin").secret)

        queries, answers = readings(graph, callers)
        with (STORED / f"{name}.backup").open("wb") as out:
            taken = backup.back_up(graph, out, host.folder, operator.secret)
        other.forget(doomed.id)
        (written,) = (host.folder / backup.JOURNAL).iterdir()
        (STORED / f"{name}{journal.SUFFIX}").write_bytes(written.read_bytes())

    gone = {doomed.id, *(a["id"] for a in answers if doomed.id in json.dumps(a))}
    facts = {
        "takenAt": taken.taken_at,
        "organization": company.slug,
        "forgotten": doomed.id,
        "callers": {who: [api.secret, api.user] for who, api in callers.items()},
        "queries": queries,
        "answers": [a for a in answers if a["id"] not in gone and a["by"] != "other"],
    }
    (STORED / f"{name}.json").write_text(json.dumps(facts, indent=0) + "\n", encoding="utf-8")


if __name__ == "__main__":
    STORED.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder, ManagedNeo4j(Path(folder, "neo4j")) as neo4j:
        build(Host(neo4j, Path(folder)), f"format-{archive.VERSION}")
