import ast
import os
import subprocess
import sys

from typer.testing import CliRunner

from tests.agents.stage import PAY, Script, call
from tests.invocations.office import Job, permit, rule
from tests.support.manual import ROOT, examples
from worklore.cli import app
from worklore.client import AsyncWorklore


def test_the_pages_examples_run(stage):
    world = stage.world
    read, pay = call("read_file", path="invoices/417"), call("pay", number="INV-417", amount=1250)
    model = Script(read, pay, {"number": "INV-417"}, read, "Anvils.", read, "Anvils.")
    names = {"scope": world.path(PAY), "model": model}

    async def follow(agent):
        async with (
            AsyncWorklore(agent.url, world.api("acme").secret) as admin,
            AsyncWorklore(agent.url, world.api("rev").secret) as reviewer,
        ):
            names.update(agent=agent, admin=admin, reviewer=reviewer)
            for code in examples("docs/agents.md", "python"):
                await eval(compile(code, "page", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT), names)

    stage.connected(follow)

    runs = stage.key.call("runs", "nodes { status }")["nodes"]
    assert runs == [{"status": "SUCCEEDED"}] * 3
    (query,) = examples("docs/agents.md", "graphql")
    context = stage.key.query(query, workflow=names["workflow"].id)["agentContext"]
    assert "careful payables clerk" in context["prefix"]


def test_the_invoice_example_teaches_one_workspace(load_world):
    admin = load_world({"scopes": ["acme/a"]}).api("acme")
    printed = subprocess.check_output(
        [sys.executable, ROOT / "examples" / "invoice_agent.py"],
        env=os.environ | {"WORKLORE_URL": admin.url, "WORKLORE_KEY": admin.secret},
        text=True,
    )
    assert "scripted stand-in" in printed
    selection = "nodes { id output used { knowledge { kind } } }"
    runs = admin.call("runs", selection)["nodes"][::-1]
    assert [(run["output"]["currency"], run["output"]["date"]) for run in runs] == [
        ("GBP", "2026-03-04"),
        ("USD", "2026-03-04"),
        ("GBP", "2026-04-03"),
        ("USD", "2026-03-04"),
    ]
    taught = [run["id"] for run in runs if {"knowledge": {"kind": "LEARNING"}} in run["used"]]
    assert taught == [printed.split()[-1]]


def test_a_person_decides_and_cancels_from_the_command_line(stage):
    permit(stage.world, rule("pay", "ASK"))
    job = Job(stage.world)
    job.ask("pay", amount=5)
    key = {"WORKLORE_URL": stage.key.url, "WORKLORE_KEY": stage.world.api("rev").secret}

    def worklore(*words):
        return CliRunner().invoke(app, words, env=key, catch_exceptions=False).output

    assert job.approval in worklore("approvals") and '"amount": 5' in worklore("approvals")
    assert worklore("approvals", "approve", job.approval) == "Approved the call to pay.\n"
    assert job.id in worklore("invocations")
    assert worklore("invocations", "cancel", job.id) == "Cancelled.\n"
    assert job.ask("pay", amount=5) == "DENIED"
