"""A long page costs as many statements as a short one, for every field that takes `first`."""

import asyncio
from collections import Counter

from graphql import get_named_type, is_object_type

from benchmarks.operations.documents import selection
from worklore.api.context import Context
from worklore.api.schema import executable

SHORT, LONG = 5, 100
SEVERAL = 7
"""Of what is written one at a time, since a hundred of each would take too long."""
SIZES = {
    "lineage": (50, LONG),  # its first few nodes are all of one type
    "userExport": (SHORT, 25),  # records may be megabytes each, so they are read 25 at a time
}

STORY = """
scopes: [acme/ops/desk, acme/spare/idle]
users: {ana: {acme: WRITER}}
agents: {bot: {home: acme/ops/desk, actsForUsers: true, writeScopes: [USER, WORKSPACE]}}
"""
_NODE = '{{ node(id: "{%s}") {{ ... on %s {{ PAGE }} }} }}'
_FLOW = '{{ workflow(id: "{flow}") {{ %s }} }}'
_MOVE = '{{ scopeMovePreview(input: {{scope: "{moving}", parent: "{to}"}}) {{ %s }} }}'

# The way to an object of each type whose lists are long.
WAYS = {
    "Query": "{{ PAGE }}",
    "Mutation": "mutation {{ PAGE }}",
    "AccessShift": _MOVE % "shifts(first: 2) {{ nodes {{ PAGE }} }}",
    "Agent": '{{ actor(handle: "bot") {{ ... on Agent {{ PAGE }} }} }}',
    "AgentEvaluation": "{{ agentEvaluation {{ PAGE }} }}",
    "Erasure": '{{ erasure(actor: "{erased}") {{ PAGE }} }}',
    "Knowledge": _NODE % ("item", "Knowledge"),
    "Policy": '{{ policy(scope: "{ops}") {{ PAGE }} }}',
    "Run": _NODE % ("run", "Run"),
    "Scope": '{{ scope(path: "{ops}") {{ PAGE }} }}',
    "ScopeMovePreview": _MOVE % "PAGE",
    "Step": _FLOW % 'head {{ step(key: "check") {{ PAGE }} }}',
    "User": '{{ actor(handle: "ana") {{ ... on User {{ PAGE }} }} }}',
    "Workflow": _FLOW % "PAGE",
    "WorkflowVersion": _NODE % ("version", "WorkflowVersion"),
}
ARGUMENTS = {
    "groups": "first: {first}, by: [MODEL]",
    "lineage": 'first: {first}, knowledge: "{item}", direction: FORWARD',
    "periods": "first: {first}, length: DAY",
    "userExport": 'input: {{first: {first}, user: "ana"}}',
    "viewChanges": 'first: {first}, input: {{scope: "{desk}", since: "2020-01-01T00:00:00Z"}}',
}


def paged_fields():
    for type in filter(is_object_type, executable.type_map.values()):
        for name, field in type.fields.items():
            input = get_named_type(field.args["input"].type).fields if "input" in field.args else ()
            if "first" in field.args or "first" in input:
                yield type.name, name, field


def crowd(world, operator, clock):
    """More than a short page of everything. Returns what `WAYS` and `ARGUMENTS` name."""
    admin, ana, bot = world.api("acme"), world.api("ana"), world.api("bot")
    ops, desk = world.path("acme/ops"), world.path("acme/ops/desk")

    def make(caller, mutation, field, /, **input):
        return caller.call(mutation, f"{field} {{ id }}", **input)[field]["id"]

    def remember(items):
        return [one["id"] for one in admin.call("remember", "items { id }", items=items)["items"]]

    def head(flow):
        return admin.call("workflow", "head { id }", id=flow)["head"]["id"]

    def step(**more):
        return {"steps": [{"key": "check", "kind": "TASK", **more}]}

    flow = make(admin, "workflowCreate", "workflow", scope=desk, name="Flow", definition=step())
    for n in range(SEVERAL):
        admin.call("workflowCommit", base=head(flow), definition=step(name=f"Check {n}"))
    version = head(flow)
    (item,) = remember([{"scope": ops, "text": "Invoices are checked."}])
    attached = {"scope": desk, "workflow": flow, "step": "check", "confidence": 0.1}
    remember([attached | {"text": f"Rule {n}."} for n in range(LONG)])
    remember([attached | {"text": f"Aim {n}.", "step": None} for n in range(LONG)])
    remember([{"scope": ops, "text": f"Ask Leaver Smith about case {n}."} for n in range(LONG)])
    old = {"scope": desk, "observedAt": "2020-01-01T00:00:00Z"}
    remember([old | {"text": f"Turn {n}.", "thread": f"t{n // 3}"} for n in range(3 * SEVERAL)])
    admin.call("agentPermissionsSet", agent="bot", tools=[{"tool": "pay", "effect": "ASK"}])

    sources = remember([{"scope": desk, "text": f"Source {n}."} for n in range(SEVERAL)])
    for n, source in enumerate(sources):
        world.add_scope(place := f"acme/ops/w{n}", "WORKSPACE")
        world.add_user(f"user{n}", {"acme/ops": "REVIEWER"})
        world.add_agent(f"agent{n}", "acme/ops/desk")
        for handle in ("ana", "bot"):
            world.grant(handle, place, "WRITER")
            admin.call("keyCreate", actor=handle)
        admin.call("policySet", scope=ops, settings={"runRetentionDays": 100 + n})
        admin.call("revise", id=item, text=f"Invoices are checked {n} times.")
        admin.call("workflowFork", version=version, scope=desk, name=f"Fork {n}")
        calling = step(kind="SUB_WORKFLOW", calls=flow)
        admin.call("workflowCreate", scope=desk, name=f"Caller {n}", definition=calling)
        bot.acting_for(f"guest{n}").remember(text="Pays by card.")
        invocation = make(bot, "invocationStart", "invocation")
        bot.call("toolAuthorize", invocation=invocation, tool="pay", callId="1")
        promotion = make(ana, "promotionPropose", "proposal", knowledge=source, to=ops)
        admin.call("proposalDecide", proposal=promotion, approve=True)
        admin.call("retire", id=source)
        operator.call("organizationCreate", slug=world.path(f"other{n}"))
        admin.call("userCreate", handle=f"leaver{n}", name="Leaver Smith")
        erased = admin.call("userDelete", "id", user=f"leaver{n}")["id"]
    notes = [{"scope": desk, "text": f"Proposed {n}."} for n in range(LONG)]
    ana.call("knowledgePropose", items=notes)

    used = [
        admin.node(item, "Knowledge", "versions { nodes { id } }")["versions"]["nodes"][0]["id"]
    ]
    runs = [
        {"scope": desk, "used": used, "model": f"m{n}", "startedAt": clock.after(days=-n)}
        | {"output": {}, "workflowVersion": version, "step": "check"}
        for n in range(LONG)
    ]
    ids = [run["id"] for run in bot.call("runRecordBatch", "runs { id }", runs=runs)["runs"]]
    for n in range(SEVERAL):
        world.api(f"user{n}").call("runReview", run=ids[-1], verdict="CONFIRMED")
    # Each field is corrected in three runs, and no two fields in the same three.
    for n, run in enumerate(ids[: SEVERAL + 2]):
        fields = {f"f{n - back}": 1 for back in range(3)}
        admin.call("runReview", run=run, verdict="CORRECTED", correction=fields)

    names = {"ops": ops, "desk": desk, "moving": desk, "to": world.path("acme/spare")}
    return names | {
        "flow": flow,
        "version": version,
        "item": item,
        "run": ids[-1],
        "erased": erased,
    }


def length(answer, name):
    """Of the longest list that the field `name` gave."""
    if isinstance(answer, list):
        return max((length(one, name) for one in answer), default=0)
    if name not in answer:
        return length([one for one in answer.values() if isinstance(one, dict | list)], name)
    page = answer[name]
    return len(page if isinstance(page, list) else page.get("nodes", page.get("records")))


def read_on_the_loop(context, work):
    """Loaders batch what is asked in one turn of the loop, which threads would leave to chance."""
    done = asyncio.get_running_loop().create_future()
    done.set_result(context.services.graph.read(work))
    return done


def test_every_paged_field_costs_the_same_for_a_long_page_as_for_a_short_one(
    load_world, operator, clock, statements, monkeypatch
):
    world = load_world(STORY)
    names = crowd(world, operator, clock)
    monkeypatch.setattr(Context, "reading", read_on_the_loop)

    def cost(type, name, field, first):
        arguments = ARGUMENTS.get(name, "first: {first}").format(first=first, **names)
        depth = 0 if type == "AccessShift" else 1  # a page in a page would cost too much
        page = f"{name}({arguments}) {selection(field.type, depth)}"
        caller = operator if name == "organizations" else world.api("acme")
        statements.clear()
        answer = caller.query(WAYS[type].format(**names).replace("PAGE", page))
        return length(answer, name), Counter(statements)

    dearer, too_short = {}, []
    for paged in paged_fields():
        cost(*paged, 1)  # so that the index has caught up
        sizes = SIZES.get(paged[1], (SHORT, LONG))
        (few, short), (many, long) = (cost(*paged, size) for size in sizes)
        if many <= few:
            too_short.append((*paged[:2], few, many))
        # What nothing on the short page refers to may be read for the long one, but only once.
        if more := {name: count for name, count in long.items() if count > max(short[name], 1)}:
            dearer[paged[:2]] = more

    assert not too_short, "`crowd` must make more of these"
    assert not dearer
