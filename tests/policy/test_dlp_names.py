"""Names and settings are stored text too."""

from tests.support.api import Api, refused

STORY = """
scopes: [acme/pay]
users: {ana: {acme/pay: WRITER}}
agents: {bot: {home: acme/pay, actsForUsers: true}}
"""
SECRET = "wl_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0hL3nR6uX9bD2f"


def test_a_pasted_key_is_refused_wherever_it_lands(load_world):
    world = load_world(STORY)
    admin, pay = world.api("acme"), world.path("acme/pay")
    key = admin.call("keyCreate", "key { id }", actor="ana")["key"]["id"]
    for mutation, field, rest in [
        ("userCreate", "handle", {}),
        ("userUpdate", "name", {"user": "ana"}),
        ("agentCreate", "name", {"handle": "new", "home": pay}),
        ("agentUpdate", "model", {"agent": "bot"}),
        ("keyCreate", "name", {"actor": "ana"}),
        ("keyUpdate", "name", {"id": key}),
        ("scopeUpdate", "name", {"scope": pay}),
        ("scopeUpdate", "defaultModel", {"scope": pay}),
    ]:
        with refused("POLICY_VIOLATION", field):
            admin.call(mutation, **rest, **{field: SECRET})
    resources = [{"argument": "url", "patterns": [f"https://example.com/?key={SECRET}"]}]
    rule = {"tool": "fetch", "effect": "ALLOW", "resources": resources}
    with refused("POLICY_VIOLATION", "tools[0].resources[0].patterns[0]"):
        admin.call("agentPermissionsSet", agent="bot", tools=[rule])
    with refused("POLICY_VIOLATION", "Worklore-User"):
        world.api("bot").acting_for(SECRET).remember(scope=pay, text="Likes tea.")
    assert admin.call("actor", "id", handle=SECRET) is None


def test_a_handle_may_be_an_address_or_a_long_number(load_world):
    world = load_world(STORY)
    admin = world.api("acme")
    admin.call("policySet", scope=world.path("acme"), settings={"dlp": {"emails": "REDACT"}})
    for handle in ("bo@example.com", "4111111111111111"):
        assert (
            admin.call("userCreate", "user { handle }", handle=handle)["user"]["handle"] == handle
        )
    with refused("POLICY_VIOLATION", "name"):
        admin.call("userUpdate", user="ana", name="ana@example.com")


def test_a_guest_whom_an_invocation_creates_is_screened_too(load_world):
    bot = load_world(STORY).api("bot")
    with refused("POLICY_VIOLATION"):
        Api(bot.url, bot.secret, SECRET).call("invocationStart", "invocation { id }", limit=1)
    assert Api(bot.url, bot.secret, "guest").call("invocationStart", "invocation { id }", limit=1)
