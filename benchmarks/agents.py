"""What Worklore adds to an invocation with one tool call, in recalls, among 5,000 visible items.

python -m benchmarks.agents DATA_FOLDER [INVOCATIONS]

The model and the tool answer at once, so all of the time is overhead: the context, the call's
authorization, the judge, the run, and the loop itself with pydantic-ai.
"""

import asyncio
import json
import statistics
import sys
import time
from pathlib import Path

from pydantic_ai.messages import ModelMessage, ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import AgentInfo, FunctionModel
from pydantic_ai.usage import RequestUsage

from benchmarks.harness import Caller, Report, scratch_folder, serving
from benchmarks.recall import LEVELS, corpus, load
from worklore.agents import Runner, Succeeded
from worklore.client import AsyncWorklore

HOME = "/".join(["acme", *(f"s{depth}" for depth in range(len(LEVELS)))])
CONTRACT = {
    "task": "Answer the question.",
    "inputSchema": {"type": "object", "required": ["question"]},
    "outputSchema": {"type": "object", "required": ["answer"]},
}


def lookup(path: str) -> str:
    return path


async def instant(messages: list[ModelMessage], _: AgentInfo) -> ModelResponse:
    call = ToolCallPart("lookup", {"path": "notes/1"})
    part = call if len(messages) == 1 else TextPart(json.dumps({"answer": "Yes."}))
    return ModelResponse([part], usage=RequestUsage(input_tokens=1_000, output_tokens=10))


def prepare(admin: Caller) -> str:
    """Gives the agent a definition, a tool and a checked guideline, and returns a workflow."""
    admin.do("agentUpdate", agent="agent", definition="You answer questions about people.")
    admin.do("scopeUpdate", scope=HOME, description="We keep notes of conversations.")
    resources = [{"argument": "path", "patterns": ["notes/*"]}]
    rule = {"tool": "lookup", "effect": "ALLOW", "resources": resources}
    admin.do("agentPermissionsSet", agent="agent", tools=[rule])
    check = {"check": {"tools": ["lookup"], "forbid": ["(?i)maybe"]}}
    admin.remember([{"scope": HOME, "kind": "GUIDELINE", "text": "Be sure.", "metadata": check}])
    definition = {"steps": [{"key": "answer", "kind": "AGENT", "contract": CONTRACT}]}
    made = admin.do(
        "workflowCreate", "workflow { id }", scope=HOME, name="Q", definition=definition
    )
    return made["workflow"]["id"]


async def measure(agent: Caller, workflow: str, questions: list[str]) -> list[float]:
    """Median milliseconds of a recall and of an invocation, in turns, and with no query twice."""
    recalls, invocations = [], []
    async with AsyncWorklore(agent.url, agent.key) as lore:
        runner = Runner(lore, model=FunctionModel(instant), tools=[lookup])
        for one, other in zip(questions[::2], questions[1::2], strict=False):
            started = time.perf_counter()
            await lore.recall(one)
            between = time.perf_counter()
            outcome = await runner.invoke({"question": other}, workflow=workflow, step="answer")
            invocations.append(time.perf_counter() - between)
            recalls.append(between - started)
            assert isinstance(outcome, Succeeded), outcome
    return [statistics.median(times[len(times) // 2 :]) * 1000 for times in (recalls, invocations)]


def main(folder: Path, invocations: int) -> None:
    items, questions = corpus(folder)
    with scratch_folder() as data, serving(data) as server:
        admin, agent, _ = load(server, items)
        recall, invocation = asyncio.run(
            measure(agent, prepare(admin), questions[: 2 * invocations])
        )
    report = Report("An invocation with one tool call, through the Python client")
    report.add("Recall, median", recall, "ms")
    report.add("Invocation, median", invocation, "ms")
    report.add("Overhead", invocation / recall, "recalls", at_most=5)
    report.finish()


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 700)
