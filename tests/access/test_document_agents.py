from tests.support.api import refused


def test_an_agent_that_shares_documents_is_the_organization_admins_to_hand_out(load_world):
    """Its document text may lie above its home, where it could also forget the organization's."""
    world = load_world("company")
    reader = {"handle": "reader", "home": world.path("acme/finance/claims")}

    with refused("FORBIDDEN", "may write"):
        world.api("dee").call("agentCreate", **reader, writeScopes=["AGENT", "DOCUMENT"])
    world.api("dee").call("agentCreate", **reader, writeScopes=["AGENT", "WORKSPACE"])

    with refused("FORBIDDEN", "may write"):
        world.api("dee").call("keyCreate", actor="sharer")
    assert world.api("acme").call("keyCreate", "secret", actor="sharer")["secret"]
