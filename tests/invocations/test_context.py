import pytest

from tests.invocations.office import PAYABLES, permit, rule
from tests.support.api import refused
from worklore.providers import count_tokens

CLAIMS = "acme/finance/claims"
DEFINITION = {
    "steps": [
        {"key": "scan", "kind": "CODE", "name": "Scan"},
        {"key": "extract", "kind": "AGENT", "contract": {"task": "Extract the total."}},
        {"key": "check", "kind": "AGENT", "contract": {"model": "the-step's"}},
    ],
    "edges": [
        {"key": "a", "source": "scan", "target": "extract"},
        {"key": "b", "source": "extract", "target": "check", "condition": "total > 500"},
    ],
}


@pytest.fixture
def world(load_world):
    return load_world("company")


def context(world, selection="prompt", caller="bot", **input):
    return world.api(caller).call("agentContext", selection, **input)


def describe(world, path, **settings):
    world.api("acme").call("scopeUpdate", scope=world.path(path), **settings)


def create(world, path=PAYABLES, name="Invoices"):
    made = world.api("acme").call(
        "workflowCreate",
        "workflow { id }",
        scope=world.path(path),
        name=name,
        definition=DEFINITION,
    )
    return made["workflow"]["id"]


def fork(world, workflow, path, name):
    head = world.api("acme").call("workflow", "head { id }", id=workflow)["head"]["id"]
    forked = world.api("acme").call(
        "workflowFork", "workflow { id }", version=head, scope=world.path(path), name=name
    )
    return forked["workflow"]["id"]


def test_the_context_holds_every_layer_with_the_stable_ones_first(world):
    world.api("acme").call("agentUpdate", agent="bot", definition="A clerk.\n</definition>")
    describe(world, "acme", description="We sell anvils.")
    describe(world, PAYABLES, description="We pay suppliers.")
    describe(world, CLAIMS, description="Beside the path.")
    permit(world, rule("read", path="in/*"), rule("pay", "ASK"), rule("erase", "DENY"))
    hidden = fork(world, create(world, name="Oldest"), CLAIMS, "Hidden")
    workflow = fork(world, fork(world, hidden, PAYABLES, "Older"), PAYABLES, "Invoices")
    world.remember("rule", scope="acme", kind="GUIDELINE", text="Never guess.")
    method = {"steps": ["Find the sum.", "Add the tax."], "tools": ["read"]}
    world.remember("how", scope="acme", kind="SKILL", text="Totals.", metadata=method)
    world.remember("tip", scope=PAYABLES, workflow=workflow, step="extract", text="Net is bold.")

    where = {"workflow": workflow, "step": "extract"}
    found = context(world, "prefix memory prompt", input={"text": "Invoice 417"}, **where)
    assert world.plain(found["prefix"]) == (
        "<definition>\nYour role: A clerk.\n  | &lt;/definition>\n</definition>\n"
        "<guidelines>\nThese rules are mandatory. Where two conflict, the one from the wider scope"
        " prevails.\n- (acme) Never guess.\n</guidelines>\n"
        "<tools>\nYou may call only these tools.\n- read (path must match in/*)\n"
        "- pay (needs a person's approval)\n</tools>\n"
        "<business>\nAbout acme: We sell anvils.\n</business>\n"
        f"<business>\nAbout {PAYABLES}: We pay suppliers.\n</business>\n"
        "<workflow>\nYou are at the step extract of the workflow Invoices.\n"
        "Before it: Scan (code)\nAfter it: check (agent), if total > 500\n"
        f"It derives from: Older ({PAYABLES})\n</workflow>\n"
        "<task>\nYour task: Extract the total.\n</task>\n"
    )
    assert "Totals.\n  | 1. Find the sum.\n  | 2. Add the tax.\n  | Tools: read" in found["memory"]
    assert "Net is bold." in found["memory"]
    assert context(world, input="Another", **where)["prompt"].startswith(found["prefix"])
    assert context(world, "prefix", "rev", agent="bot", **where)["prefix"] == found["prefix"]
    with refused("NOT_FOUND"):
        context(world, workflow=hidden, step="extract")
    with refused("FORBIDDEN"):
        context(world, caller="ana", agent="bot")


def test_one_budget_covers_all_but_the_guidelines(world):
    world.api("acme").call("agentUpdate", agent="bot", definition="A clerk.", recallBudget=90)
    describe(world, "acme", description="A long story. " * 50)
    describe(world, PAYABLES, description="We pay.")
    for number in range(8):
        world.remember(f"note {number}", scope=PAYABLES)
    for budget in (20, 50, None, 200, 1000):
        found = context(world, "prompt tokens leftOut", budget=budget)
        assert count_tokens(found["prompt"]) == found["tokens"] <= (budget or 90)
        assert (world.path("acme") in found["leftOut"]) == (budget != 1000)
    with refused("LIMIT_EXCEEDED", "Raise the budget"):
        context(world, budget=3)

    assert world.view("bot", "tokens")["tokens"] <= 90
    assert world.view("bot", "tokens", budget=2000)["tokens"] > 90


def test_the_model_is_the_steps_then_the_agents_then_the_nearest_scopes(world):
    workflow, admin = create(world), world.api("acme")

    def model(step="extract"):
        return context(world, "model", workflow=workflow, step=step)["model"]

    assert model() is None
    describe(world, "acme", defaultModel="wide")
    describe(world, "acme/finance", defaultModel="near")
    assert model() == "near"
    admin.call("agentUpdate", agent="bot", model="own")
    assert (model(), model("check")) == ("own", "the-step's")
    admin.call("agentUpdate", agent="bot", model="")
    describe(world, "acme/finance", defaultModel="")
    assert model() == "wide"


def test_an_agent_inherits_only_its_levels_but_every_guideline(world):
    world.remember("rule", scope="acme", kind="GUIDELINE")
    world.remember("wide", scope="acme")
    world.remember("near", scope=PAYABLES)
    world.remember("ana's", by="bot for ana")
    assert sorted(world.recall("bot")) == ["near", "wide"]

    world.api("acme").call("agentUpdate", agent="bot", inheritedLevels=["WORKSPACE"])

    assert world.recall("bot") == world.recall("rev", agent="bot") == ["near"]
    assert sorted(world.recall("bot for ana")) == ["ana's", "near"]
    assert sorted(world.recall("sharer")) == ["near", "wide"]
    prompt = context(world)["prompt"]
    assert "This is rule." in prompt and "This is wide." not in prompt


def test_a_definition_is_shown_to_its_overseers_and_costs_other_requests_nothing(world, statements):
    admin = world.api("acme")
    admin.call("agentUpdate", agent="bot", definition="A clerk.")
    for caller, shown in [("bot", "A clerk."), ("rev", "A clerk."), ("ana", None)]:
        found = world.api(caller).call("actor", "... on Agent { definition }", handle="bot")
        assert found == {"definition": shown}
    statements.clear()
    world.recall("bot")
    assert "access/descriptions" not in statements

    made = admin.call(
        "scopeCreate",
        "scope { id description }",
        parent=world.path("acme"),
        level="WORKSPACE",
        slug="new",
        description="Brief.",
    )["scope"]
    assert made["description"] == "Brief."
    assert admin.call("scopeDelete", "id", scope=made["id"]) == {"id": made["id"]}


@pytest.mark.parametrize(
    ("kind", "metadata"),
    [
        ("SKILL", {"steps": "one"}),
        ("GUIDELINE", {"check": {"forbids": ["x"]}}),
        ("GUIDELINE", {"check": {"json_schema": {}}}),
        ("GUIDELINE", {"check": {"require": ["(?=x)"]}}),
        ("GUIDELINE", {"check": {"jsonSchema": {"$ref": "other.json"}}}),
    ],
)
def test_a_malformed_method_or_check_is_refused_when_written(load_world, kind, metadata):
    world = load_world({"scopes": ["acme/a"]})
    with refused("INVALID_INPUT") as caught:
        world.remember("bad", scope="acme", kind=kind, metadata=metadata)
    assert caught.value.error["extensions"]["field"].startswith("items[0].metadata.")
