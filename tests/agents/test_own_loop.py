import pytest
from pydantic_ai import Agent, DeferredToolRequests

from tests.agents.stage import Script, call
from tests.invocations.office import decide, permit, rule
from worklore.agents import Reason, Stopped, Waiting, session


def run(stage, model, *tools, resume=None):
    async def work(lore):
        async with session(lore, "Pay INV-417.", resume=resume) as work:
            agent = Agent(
                model,
                instructions=work.instructions,
                toolsets=[work.toolset(*tools)],
                output_type=[str, DeferredToolRequests],
            )
            result = await agent.run(
                None if resume else "Pay INV-417.",
                message_history=work.history,
                deferred_tool_results=work.deferred,
            )
            return await work.conclude(result)

    return stage.connected(work)


def test_any_agent_gets_the_context_and_the_rules_and_approvals(stage):
    check = {"check": {"forbid": ["sorry"]}}
    stage.world.remember("rule", scope="acme", kind="GUIDELINE", metadata=check)
    permit(stage.world, rule("pay", "ASK", account="4*"))
    paid = []

    def pay(account: str) -> None:
        paid.append(account)

    def erase() -> None: ...

    model = Script(call("pay", account="666"), call("pay", account="417"), "Paid.")
    model.replies[1].tool_call_id = "call_1"
    waiting = run(stage, model, pay, erase)
    assert "This is rule." in model.requests[0][0] and model.offers[0] == ["pay"]
    assert isinstance(run(stage, model, pay, resume=waiting.invocation), Waiting) and paid == []
    decide(stage.world, "rev", *waiting.approvals)

    done = run(stage, model, pay, resume=waiting.invocation)

    assert (done.output, paid) == ("Paid.", ["417"])
    assert stage.calls(done) == ["pay DENIED", "pay SUCCEEDED"]
    assert run(stage, Script("So sorry.")).reason is Reason.REJECTED


def test_a_limit_ends_the_users_loop_and_is_recorded(stage):
    permit(stage.world, rule("note"), limits={"turns": 2})

    def note() -> None: ...

    async def again():
        return call("note")

    with pytest.raises(Stopped, match="turns"):
        run(stage, Script(again), note)
    assert stage.key.call("runs", "nodes { status }")["nodes"] == [{"status": "FAILED"}]
