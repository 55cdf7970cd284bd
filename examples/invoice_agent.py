"""One invoice and one task, handled differently in two workspaces, and a lesson learned in one.

    pip install '.[agents]'
    WORKLORE_URL=... WORKLORE_KEY=... python examples/invoice_agent.py [MODEL]

The key is an organization's admin's. MODEL is a pydantic-ai name such as `openai:gpt-5`. Each run
adds a department of its own. The last word printed is the id of the run that got the learning.
"""

import argparse
import asyncio
import json
import secrets
import sys

from pydantic_ai.messages import ModelMessage, ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import AgentInfo, FunctionModel

from worklore.agents import Failed, Runner, Succeeded
from worklore.client import AsyncWorklore, WorkloreError

INVOICE = {"text": "Invoice INV-417 from Initech, dated 03/04/2026. Total due: 1,250.00"}
CURRENCIES = {"london": "GBP", "boston": "USD"}
LESSON = "Our suppliers write dates with the day first: 03/04 is the 3rd of April."
CONTRACT = {
    "task": "Extract the invoice's number, date, total and currency. Look up its supplier's id.",
    "inputSchema": {"type": "object", "required": ["text"]},
    "outputSchema": {
        "type": "object",
        "properties": {
            "number": {"type": "string", "x-extracted": True},
            "date": {"type": "string", "format": "date"},
            "total": {"type": "number", "x-extracted": True},
            "currency": {"type": "string"},
            "supplier": {"type": "string"},
        },
        "required": ["number", "date", "total", "currency", "supplier"],
        "additionalProperties": False,
    },
}


def find_supplier(name: str) -> str:
    """The id of the supplier with this name."""
    return {"initech": "S-12"}.get(name.lower(), "unknown")


def stand_in(messages: list[ModelMessage], info: AgentInfo) -> ModelResponse:
    """Not a model: it knows this one invoice, and reads two things from its context."""
    if len(messages) == 1:
        return ModelResponse([ToolCallPart("find_supplier", {"name": "Initech"})])
    context = info.instructions or ""
    answer = {
        "number": "INV-417",
        "date": "2026-04-03" if "day first" in context else "2026-03-04",
        "total": 1250,
        "currency": "GBP" if "GBP" in context else "USD",
        "supplier": "S-12",
    }
    return ModelResponse([TextPart(json.dumps(answer))])


async def set_up(admin: AsyncWorklore, department: str, model: str) -> dict[str, str]:
    """Two workspaces with the same step and a rule each. Returns their workflows."""
    await admin.create_scope(
        department, "DEPARTMENT", description="We pay our suppliers.", default_model=model
    )
    definition = {"steps": [{"key": "extract", "kind": "AGENT", "contract": CONTRACT}]}
    workflows = {}
    for office, currency in CURRENCIES.items():
        scope = f"{department}/{office}"
        await admin.create_scope(scope)
        await admin.remember(
            f"An amount with no currency is in {currency}.",
            scope=scope,
            kind="GUIDELINE",
            metadata={"check": {"field": "currency", "require": [f"^{currency}$"]}},
        )
        workflow = await admin.create_workflow(definition, scope=scope, name="Invoices")
        workflows[office] = workflow.id
    return workflows


async def extract(runner: Runner, office: str, workflow: str) -> Succeeded | Failed:
    outcome = await runner.invoke(INVOICE, workflow=workflow, step="extract")
    assert isinstance(outcome, Succeeded | Failed), "no rule here asks for an approval"
    shown = json.dumps(outcome.output) if isinstance(outcome, Succeeded) else outcome.message
    print(f"  {office}: {shown}")
    return outcome


async def main(model: str | None) -> None:
    print(
        f"The model is {model}." if model else "No model is named, so a scripted stand-in answers."
    )
    async with AsyncWorklore() as admin:
        viewer = await admin.graphql("{ viewer { organization { path } } }")
        tag = secrets.token_hex(3)
        department = f"{viewer['viewer']['organization']['path']}/invoices-{tag}"
        workflows = await set_up(admin, department, model or "stand-in")
        clerk, reviewer = f"clerk-{tag}", f"reviewer-{tag}"
        await admin.create_agent(clerk, department, definition="You extract data from invoices.")
        await admin.set_permissions(clerk, tools=[{"tool": "find_supplier", "effect": "ALLOW"}])
        await admin.create_user(reviewer)
        await admin.grant_role(reviewer, "REVIEWER", department)
        keys = [(await admin.create_key(actor)).secret for actor in (clerk, reviewer)]

        async with AsyncWorklore(key=keys[0]) as agent, AsyncWorklore(key=keys[1]) as person:
            scripted = None if model else FunctionModel(stand_in, model_name="stand-in")
            runner = Runner(agent, tools=[find_supplier], model=scripted)
            print("The same invoice in two workspaces, each with its own guideline:")
            first = {at: await extract(runner, at, id) for at, id in workflows.items()}
            if (run := first["london"].run) is None:
                sys.exit("The capture policy is OFF, so there is no run to review.")

            print("A reviewer corrects London's date and proposes a learning. The admin approves.")
            review = await person.review_run(run, "CORRECTED", correction={"date": "2026-04-03"})
            proposal = await person.propose_learning(
                LESSON, scope=f"{department}/london", reviews=[review.id]
            )
            await admin.decide(proposal.id, approve=True)

            print("Again. Only London is told what London learned:")
            second = {at: await extract(runner, at, id) for at, id in workflows.items()}
    print(f"The run that was served the learning is {second['london'].run}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("model", nargs="?", help="by default, a scripted stand-in")
    try:
        asyncio.run(main(parser.parse_args().model))
    except WorkloreError as error:
        sys.exit(f"{error.code}: {error}")
