"""Shorthand for the stories about invocations."""

PAYABLES = "acme/finance/ap/payables"
STANDING = "id status stopReason turns toolCalls seconds run { id status failure input }"


def rule(tool, effect="ALLOW", **resources):
    settings = {name: resources.pop(name) for name in {"approver", "userRole"} & resources.keys()}
    named = [{"argument": name, "patterns": [pattern]} for name, pattern in resources.items()]
    return {"tool": tool, "effect": effect, "resources": named, **settings}


def permit(world, *tools, agent="bot", **settings):
    world.api("acme").call("agentPermissionsSet", agent=agent, tools=list(tools), **settings)


class Job:
    def __init__(self, world, caller="bot", **input):
        self.api = world.api(caller)
        self.id = self.api.call("invocationStart", "invocation { id }", **input)["invocation"]["id"]

    def ask(self, tool, call="1", usage=None, **arguments):
        answer = self.api.call(
            "toolAuthorize",
            "decision reason approval { id }",
            invocation=self.id,
            callId=call,
            tool=tool,
            arguments=arguments,
            **usage or {},
        )
        self.reason, self.approval = answer["reason"], (answer["approval"] or {}).get("id")
        return answer["decision"]

    def do(self, action, more="", by=None, **input):
        selection = f"invocation {{ {STANDING} }} {more}"
        answer = (by or self.api).call(
            f"invocation{action}", selection, invocation=self.id, **input
        )
        return answer.pop("invocation") | answer


def decide(world, caller, approval, approve=True, **more):
    return world.api(caller).call("approvalDecide", approval=approval, approve=approve, **more)
