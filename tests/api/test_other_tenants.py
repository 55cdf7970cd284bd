"""Another tenant's id, given to every argument that takes one, is an id that never existed.

The arguments are found by introspection, so a new field is covered as soon as it is served.
"""

import base64
import json
import re

import graphql
import pytest

from tests.support.api import Api
from tests.support.furnishing import furnish
from tests.support.world import World
from worklore.api.base import _NODES

NAMES_A_SCOPE = {"scope", "under", "parent", "home", "to", "organization"}
NAMES_AN_ACTOR = {"actor", "agent", "user", "reviewer", "proposer"}
TAKES_AN_ID = NAMES_A_SCOPE | NAMES_AN_ACTOR
LOOKUPS = {("scope", "path"), ("actor", "handle")}
# Like-named arguments that hold a key or a name from the caller's own file.
NO_IDS = {("element", "parent"), ("owner", "user"), ("owner", "agent")}
# What a required id argument names, so that a call can be valid but for the argument on trial.
OWN = {
    **dict.fromkeys(NAMES_A_SCOPE, "scope"),
    **dict.fromkeys(("actor", "user"), "user"),
    **dict.fromkeys(("id", "ids", "knowledge", "winner", "loser"), "item"),
    **dict.fromkeys(("base", "version"), "wfversion"),
    "reviews": "review",
    "recommendation": "proposal",  # those are worked out when read, so no id is known beforehand
}
SAMPLES = {"String": "sample", "Int": 1, "Float": 1, "Boolean": True, "JSON": {}}
SAMPLES["DateTime"] = "2020-01-01T00:00:00Z"
# What makes a call valid where the types alone do not say.
FILE = {"contentBase64": base64.b64encode(b'{"nodes": [], "connections": {}}').decode()}
FURTHER = {
    **dict.fromkeys(
        ("agentContext", "invocationStart"),
        lambda own, path: (
            {"step": "sample", "workflow": own["workflow"]}
            if path[-1] in ("workflow", "version")
            else {}
        ),
    ),
    "compactionPropose": lambda own, path: {"thread": "t"} if "scope" in path else {"scope": None},
    "ingest": lambda own, path: {"content": "Text.", "source": "a.txt"},
    "promotionPropose": lambda own, path: {"to": own["organization"]},
    "workflowCommit": lambda own, path: {"edits": []},
    "workflowImport": lambda own, path: FILE | {"workflow": own["workflow"], "name": "Flow"},
}
TIME = re.compile(r"\d{4}-\d\d-\d\dT[\d:.+]+")
FOR_AGENTS = {"agentContext", "invocationStart", "invocationFinish"}
# How to reach a type that is no node.
ROUTES = {"AgentEvaluation": "agentEvaluation"}


@pytest.fixture(scope="module")
def tenants(operator, server):
    worlds = [World(operator).load({"scopes": ["acme/ops"]}) for _ in range(2)]
    furnished = [(world.api("acme"), furnish(world)) for world in worlds]
    server.upkeep.run_due()
    return furnished


def takes_an_id(field, name, declared):
    named = graphql.get_named_type(declared.type).name
    return named == "ID" or (
        named == "String" and (name in TAKES_AN_ID or (field, name) in LOOKUPS)
    )


def id_paths(field, arguments, above=()):
    for name, declared in arguments.items():
        named = graphql.get_named_type(declared.type)
        if graphql.is_input_object_type(named):
            yield from id_paths(field, named.fields, (*above, name)) if name not in above else ()
        elif takes_an_id(field, name, declared):
            yield from [(*above, name)] if (*above, name)[-2:] not in NO_IDS else []
        else:
            said = declared.description.lower()
            assert not any(words in said for words in (" or id", "or its id")), (field, name)


def fill(field, arguments, path, id, own):
    """The least that is valid, with `id` at `path`. A lone value stands for a list of one."""
    values = {}
    for name, declared in arguments.items():
        named, on_path = graphql.get_named_type(declared.type), path[:1] == (name,)
        if not (on_path or graphql.is_required_argument(declared) or name == "scope"):
            continue
        if graphql.is_input_object_type(named):
            values[name] = fill(field, named.fields, path[1:] if on_path else (), id, own)
        elif on_path:
            values[name] = id
        elif takes_an_id(field, name, declared):
            values[name] = own[OWN.get(name, name)]
        elif graphql.is_enum_type(named):
            values[name] = (
                "GUIDELINE" if "guideline" in path and name == "kind" else [*named.values][-1]
            )
        else:
            values[name] = SAMPLES[named.name]
    further = FURTHER[field](own, path) if field in FURTHER else {}
    return values | {name: further[name] for name in further.keys() & arguments.keys() - {*path}}


def selection(returned, depth=2):
    named = graphql.get_named_type(returned)
    if graphql.is_leaf_type(named):
        return ""
    fields = [
        f"{name} {selection(field.type, depth - 1)}"
        for name, field in getattr(named, "fields", {}).items()
        if not any(map(graphql.is_required_argument, field.args.values()))
        and (depth > 1 or graphql.is_leaf_type(graphql.get_named_type(field.type)))
    ]
    return f"{{ __typename {' '.join(fields)} }}"


def operation(schema, parent, name, values, own):
    field = parent.fields[name]
    header = ", ".join(f"${argument}: {field.args[argument].type}" for argument in values)
    call = f"{name}({', '.join(f'{a}: ${a}' for a in values)}) {selection(field.type)}"
    if parent.name in ROUTES:
        call = f"{ROUTES[parent.name]} {{ {call} }}"
    elif parent not in (schema.query_type, schema.mutation_type):
        (prefix,) = (p for p, (_, of) in _NODES.items() if of.__self__.__name__ == parent.name)
        call = f'node(id: "{own[prefix]}") {{ ... on {parent.name} {{ {call} }} }}'
    return f"{'mutation' if parent is schema.mutation_type else 'query'}({header}) {{ {call} }}"


def test_another_tenants_id_answers_as_one_that_never_existed(tenants):
    (caller, own), (victim, theirs) = tenants
    own["organization"] = caller.call("viewer", "organization { id }")["organization"]["id"]
    agent = Api(caller.url, caller.call("keyCreate", "secret", actor="bot")["secret"])
    assert theirs.keys() >= _NODES.keys(), "Add the new type to tests/support/furnishing.py."
    schema = graphql.build_client_schema(caller.query(graphql.get_introspection_query()))
    log = victim.call("auditLog", "nodes { id }", first=1)
    trials = [
        (parent, name, path)
        for parent in schema.type_map.values()
        if graphql.is_object_type(parent) and not parent.name.startswith("__")
        if parent is not schema.subscription_type  # tests/changes tries that one
        for name, field in parent.fields.items()
        for path in id_paths(name, field.args)
    ]
    assert len(trials) > 100

    differing, never_reached = [], []
    for parent, name, path in trials:
        codes, asker = set(), agent if name in FOR_AGENTS else caller
        named = path[-1] in NAMES_A_SCOPE | NAMES_AN_ACTOR and name != "workflowRevert"
        for prefix in ("scope", "user", "agent") if named else theirs:
            answers = []
            for id in (theirs[prefix], f"{prefix}_{'f' * 32}"):
                values = fill(name, parent.fields[name].args, path, id, own)
                answer = asker.post(operation(schema, parent, name, values, own), **values)
                answers.append(TIME.sub("TIME", json.dumps(answer).replace(id, "ID")))
            if answers[0] != answers[1]:
                differing.append((name, path, prefix))
            errors = answer.get("errors", [])
            codes.add(errors[0]["extensions"]["code"] if errors else None)
        assert "INTERNAL" not in codes, (name, path)
        if not codes & {"NOT_FOUND", "CONFLICT", None}:
            never_reached.append((name, path, answer["errors"][0]["message"]))

    assert differing == []
    assert never_reached == [], "These calls fail before the id is looked at: add to FURTHER."
    assert victim.call("auditLog", "nodes { id }", first=1) == log
