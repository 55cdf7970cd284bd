"""One of everything, in a world that has the workspace acme/ops."""

OPS = "acme/ops"


def furnish(world):
    """Returns an id for each prefix that ids have."""
    admin, scope = world.api("acme"), world.path(OPS)
    world.add_user("ana", {OPS: "REVIEWER"})
    world.add_user("leaver", {OPS: "READER"})
    world.add_agent("bot", OPS)
    bot, ana = world.api("bot"), world.api("ana")
    ids = {"item": world.remember("note", scope=OPS), "version": world.versions["note"]}

    def make(caller, mutation, field, /, **input):
        return caller.call(mutation, f"{field} {{ id }}", **input)[field]["id"]

    steps = [{"key": "sample", "kind": "CODE"}]
    ids["workflow"] = make(
        admin, "workflowCreate", "workflow", scope=scope, name="Flow", definition={"steps": steps}
    )
    ids["wfversion"] = admin.call("workflow", "head { id }", id=ids["workflow"])["head"]["id"]
    ids["run"] = make(bot, "runRecord", "run", scope=scope, used=[ids["version"]])
    ids["review"] = make(
        ana, "runReview", "review", run=ids["run"], verdict="CORRECTED", note="No."
    )
    ids["proposal"] = make(
        bot, "learningPropose", "proposal", scope=scope, text="Learned.", reviews=[ids["review"]]
    )
    admin.call("agentPermissionsSet", agent="bot", tools=[{"tool": "sample", "effect": "ASK"}])
    ids["invocation"] = make(bot, "invocationStart", "invocation")
    ids["approval"] = make(
        bot, "toolAuthorize", "approval", invocation=ids["invocation"], tool="sample", callId="1"
    )
    admin.call("userDelete", user="leaver")
    ids["job"] = admin.call("jobs", "nodes { id }")["nodes"][0]["id"]
    return ids | {
        "scope": admin.call("scope", "id", path=scope)["id"],
        "user": ana.call("viewer", "actor { id }")["actor"]["id"],
        "agent": bot.call("viewer", "actor { id }")["actor"]["id"],
        "key": ana.call("viewer", "key { id }")["key"]["id"],
    }
