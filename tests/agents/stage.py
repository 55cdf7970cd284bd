"""A world with one invoice step, a scripted model, and a runner that blocks."""

import asyncio
import json

from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel

from worklore.agents import Runner
from worklore.client import AsyncWorklore

PAY = "acme/pay"
STORY = {
    "scopes": [PAY],
    "users": {"rev": {PAY: "REVIEWER"}},
    "agents": {"bot": {"home": PAY}},
}
INVOICE = {"text": "Invoice INV-417. Total 1,250.00 EUR."}
GOOD = {"number": "INV-417", "total": 1250}
CONTRACT = {
    "task": "Extract the invoice.",
    "inputSchema": {"type": "object", "required": ["text"]},
    "outputSchema": {
        "type": "object",
        "required": ["number", "total"],
        "properties": {"number": {"x-extracted": True}, "total": {"type": "number"}},
    },
}


def call(name, /, **arguments):
    return ToolCallPart(name, arguments, "call_0")


class Script(FunctionModel):
    """Replies in turn, and repeats the last. A reply is text, JSON, calls or a function."""

    def __init__(self, *replies):
        super().__init__(self._reply)
        self.replies, self.requests, self.offers = list(replies), [], []

    async def _reply(self, messages, info):
        told = [str(getattr(part, "content", "")) for one in messages for part in one.parts]
        self.requests.append([info.instructions or "", *told])
        self.offers.append([tool.name for tool in info.function_tools])
        reply = self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]
        reply = await reply() if callable(reply) else reply
        if isinstance(reply, ToolCallPart | tuple):
            return ModelResponse(list(reply) if isinstance(reply, tuple) else [reply])
        return ModelResponse([TextPart(reply if isinstance(reply, str) else json.dumps(reply))])


class Stage:
    def __init__(self, world):
        self.world, self.key = world, world.api("bot")
        made = world.api("acme").call(
            "workflowCreate",
            "workflow { id }",
            scope=world.path(PAY),
            name="Invoices",
            definition={"steps": [{"key": "extract", "kind": "AGENT", "contract": CONTRACT}]},
        )
        self.where = {"workflow": made["workflow"]["id"], "step": "extract"}

    def connected(self, work):
        async def main():
            async with AsyncWorklore(self.key.url, self.key.secret) as lore:
                return await work(lore)

        return asyncio.run(main())

    def do(self, action, model, **options):
        return self.connected(lambda lore: action(Runner(lore, model=model, **options)))

    def invoke(self, model, input=INVOICE, **options):
        return self.do(lambda runner: runner.invoke(input, **self.where), model, **options)

    def resume(self, waiting, model, state=None, **options):
        return self.do(lambda runner: runner.resume(waiting.invocation, state), model, **options)

    def run(self, outcome, selection="status"):
        return self.world.api("rev").node(outcome.run, "Run", selection)

    def calls(self, outcome):
        tools = self.run(outcome, "tools { name status }")["tools"]
        return [f"{one['name']} {one['status']}" for one in tools]
