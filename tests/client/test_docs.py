"""The examples of the README and of the pages on clients, run as they are written."""

import asyncio
import json
import os
import re
import runpy
import secrets
import socket
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from typer.testing import CliRunner

from tests.support.manual import ROOT, examples, text_of
from worklore import Worklore, local_server
from worklore.cli import app
from worklore.client import Unavailable


@pytest.fixture
def read(server, monkeypatch):
    """Reads a file, or a page's blocks in one language, with a fresh name in place of `acme`."""
    monkeypatch.setenv("WORKLORE_URL", server.url)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    name = f"acme-{secrets.token_hex(4)}"

    def read(path, language=None):
        if language:
            return [code.replace("acme", name) for code in examples(path, language)]
        return text_of(path).replace("acme", name)

    read.organization = name
    return read


@pytest.fixture
def admin(read, operator, monkeypatch):
    created = operator.call("organizationCreate", "secret", slug=read.organization)
    monkeypatch.setenv("WORKLORE_KEY", created["secret"])
    assert CliRunner().invoke(app, ["apply", "-"], read("examples/org.yaml")).exit_code == 0
    return Worklore()


def test_the_readme(read, admin):
    exec(*read("README.md", "python"), {})


def test_the_python_page(read, admin):
    names = {}
    for block in read("docs/python.md", "python"):
        exec(block, names)
    address = urlsplit(names["server"].url)
    assert not names["server"].data_dir.exists()
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection((address.hostname, address.port))


def test_a_local_server_that_cannot_start_says_why():
    with (
        pytest.raises(Unavailable, match="WORKLORE_LOG_LEVEL"),
        local_server(env={"WORKLORE_LOG_LEVEL": "loud"}),
    ):
        pass


def test_the_command_line_page(read, operator, tmp_path):
    for path, text in {
        "worklore-data/operator.key": operator.secret,
        "examples/org.yaml": read("examples/org.yaml"),
        "page.yaml": read("docs/cli.md", "yaml")[0],
    }.items():
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_text(text, encoding="utf-8")
    script = "".join(read("docs/cli.md", "bash")) + "worklore apply page.yaml\n" * 2
    shown = subprocess.check_output(["bash", "-ec", script], cwd=tmp_path, text=True)
    assert "[1] (" in shown and "Pay small suppliers first." in shown
    assert shown.endswith("changes.\nNothing to change.\n")


def test_the_mcp_page(read, admin):
    secret = admin.create_key("assistant").secret
    blocks = (re.sub(r"\bKEY\b", secret, block) for block in read("docs/mcp.md", "json"))
    http, stdio = (
        json.loads(block.replace("http://127.0.0.1:8484", admin.url))["mcpServers"]["worklore"]
        for block in blocks
    )

    async def use(transport):
        async with Client(transport) as client:
            for tool in (await client.list_tools()).tools:
                assert f"`{tool.name}(" in read("docs/mcp.md")
            recalled = await client.call_tool("recall", {"query": "invoices"})
            assert "due date first" in recalled.content[0].text

    async def both():
        async with httpx2.AsyncClient(headers=http["headers"], trust_env=False) as client:
            await use(streamable_http_client(http["url"], http_client=client))
        await use(StdioServerParameters(**stdio))

    asyncio.run(both())


def test_the_langgraph_page_and_its_graph(read, admin, monkeypatch, capsys):
    monkeypatch.setenv("WORKLORE_KEY", admin.create_key("assistant").secret)
    exec(*read("docs/langgraph.md", "python"), {})
    runpy.run_path(str(ROOT / "examples/langgraph_assistant.py"), run_name="__main__")
    ana, rev = capsys.readouterr().out.partition("Noted.")[2].split("\nrev: ")
    assert "in euros" in ana and "in euros" not in rev
    assert all(
        "Never invent a value" in shown and "due date first" in shown for shown in (ana, rev)
    )


def test_the_page_on_moving(read, admin, neo4j, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for name in ("uri", "user", "password"):
        monkeypatch.setenv(f"WORKLORE_NEO4J_{name.upper()}", getattr(neo4j, name))
    script = "".join(read("docs/moving.md", "bash"))
    shown = subprocess.check_output(["bash", "-ec", script], text=True)
    assert shown.endswith("Round each line, not the total.\n1 proposed.\n")
    exec(*read("docs/moving.md", "python"), {})
