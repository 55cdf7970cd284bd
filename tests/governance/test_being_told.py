"""Whatever the route, a writer learns that its change waits for a reviewer."""

from tests.agents.stage import GOOD, PAY, Script, Stage, call
from tests.governance.test_approval import HERE, STORY, served
from tests.invocations.office import permit, rule
from tests.mcp.test_mcp import use
from worklore import Worklore


def test_through_mcp_and_the_client(load_world):
    world = load_world(STORY)
    bot, scope = world.api("bot"), world.path(HERE)
    live = world.api("rev").remember(text="Pay late.", scope=scope)["id"]

    assert "waits for" in use(bot, "remember", text="Pay early.", scope=scope, share=True)
    assert "waits for" in use(bot, "revise", id=live, text="Pay now.")
    assert "waits for" in use(bot, "retire", id=live)
    with Worklore(bot.url, bot.secret) as lore:
        assert lore.remember("Pay twice.", scope=scope, about="ALL").status == "PENDING"
    assert served(world) == ["Pay late."]


def test_through_the_remember_tool(load_world):
    home = {"home": PAY, "writeScopes": ["WORKSPACE"], "defaultWriteScope": "WORKSPACE"}
    world = load_world({"scopes": [PAY], "agents": {"bot": home}})
    rules = [{"levels": ["WORKSPACE"], "writers": ["AGENT"]}]
    world.api("acme").call("policySet", scope=world.path(PAY), settings={"approvalRules": rules})
    permit(world, rule("remember"))
    model = Script(
        call("remember", text="Bill monthly."),
        call("remember", text="The card is 4111 1111 1111 1111."),
        GOOD,
    )
    Stage(world).invoke(model)

    assert "waits for a reviewer" in model.requests[1][-1]
    assert "payment card" in model.requests[2][-1]


def test_through_ingest(load_world):
    world = load_world(STORY)
    upload = {"scope": world.path(HERE), "about": "ALL", "source": "a.txt", "content": "Pay early."}
    for created in (1, 0):
        counts = world.api("bot").call("ingest", "created pending", **upload)
        assert counts == {"created": created, "pending": 1}
