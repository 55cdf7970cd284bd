"""What the client, MCP and the command line add to a recall over plain HTTP.

    python -m benchmarks.clients [--items 5000] [--requests 500]

Each route is compared with the same GraphQL operation, sent by the standard library on one
kept-alive connection. The two take turns, and no query repeats. The MCP SDK's client spends a good
part of its time in httpx, so it is also compared with httpx sending that operation.
"""

import argparse
import asyncio
import http.client
import os
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import AsyncExitStack
from inspect import isawaitable
from typing import Any
from urllib.parse import urlsplit

import httpx2
import orjson
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from benchmarks.harness import Caller, Report, median, scratch_folder, serving
from worklore import AsyncWorklore, Worklore
from worklore.client.calls.recall import PROMPT, RECALL
from worklore.mcp import memory

WORDS = [
    "invoice",
    "supplier",
    "ledger",
    "review",
    "claim",
    "payment",
    "audit",
    "contract",
    "policy",
    "refund",
    "tax",
    "order",
]
MODERN, LEGACY = "2026-07-28", "2025-11-25"
DRAW = random.Random(0)

Route = Callable[[str], Any]


def sentence(words: int) -> str:
    return f"{' '.join(DRAW.choices(WORDS, k=words))} {DRAW.randrange(10**6)}"


def over_mcp(agent: Caller, version: str) -> Route:
    """JSON-RPC from the same lean connection, so that the difference is the server's."""
    connection = http.client.HTTPConnection(urlsplit(agent.url).netloc)
    headers = {
        "Authorization": f"Bearer {agent.key}",
        "Content-Type": "application/json",
        "Accept": "application/json, text/event-stream",
        "MCP-Protocol-Version": version,
        "Mcp-Method": "tools/call",
        "Mcp-Name": "recall",
    }
    meta = {
        "io.modelcontextprotocol/protocolVersion": version,
        "io.modelcontextprotocol/clientCapabilities": {},
    }

    def recall(query: str) -> None:
        params = {"name": "recall", "arguments": {"query": query}}
        params |= {"_meta": meta} if version == MODERN else {}
        call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        connection.request("POST", "/mcp", orjson.dumps(call), headers)
        assert (
            "<memory>"
            in orjson.loads(connection.getresponse().read())["result"]["content"][0]["text"]
        )

    return recall


async def medians(routes: list[Route], requests: int) -> list[float]:
    times: list[list[float]] = [[] for _ in routes]
    for _ in range(requests):
        for route, taken in zip(routes, times, strict=True):
            query = sentence(6)
            started = time.perf_counter()
            if isawaitable(answer := route(query)):
                await answer
            taken.append((time.perf_counter() - started) * 1000)
    return [statistics.median(taken) for taken in times]


async def compare(agent: Caller, requests: int, report: Report) -> None:
    def plain(operation: Any) -> Route:
        return lambda query: agent.ask(operation.document, input={"query": query})

    async with AsyncExitStack() as stack:
        lore = stack.enter_context(Worklore(agent.url, agent.key))
        awaited = await stack.enter_async_context(AsyncWorklore(agent.url, agent.key))
        bearer = {"Authorization": f"Bearer {agent.key}"}
        http = await stack.enter_async_context(httpx2.AsyncClient(headers=bearer, trust_env=False))
        transport = streamable_http_client(f"{agent.url}/mcp", http_client=http)
        sdk = await stack.enter_async_context(Client(transport))

        async def by_httpx(query: str) -> None:
            body = {"query": memory.RECALL.document, "variables": {"input": {"query": query}}}
            assert (await http.post(f"{agent.url}/graphql", json=body)).json()["data"]

        def by_sdk(query: str) -> Any:
            return sdk.call_tool("recall", {"query": query})

        pairs: list[tuple[str, Route, Route, float | None]] = [
            ("Worklore.prompt", plain(PROMPT), lore.prompt, 15),
            ("Worklore.recall", plain(RECALL), lore.recall, 15),
            ("AsyncWorklore.recall", plain(RECALL), awaited.recall, 15),
            (f"MCP {MODERN}", plain(memory.RECALL), over_mcp(agent, MODERN), 50),
            (f"MCP {LEGACY}", plain(memory.RECALL), over_mcp(agent, LEGACY), 50),
            ("The MCP SDK's client, against httpx", by_httpx, by_sdk, 50),
            ("The same, against the standard library", plain(memory.RECALL), by_sdk, None),
        ]
        await medians([route for _, _, route, _ in pairs], requests // 5)  # warms the JVM
        for name, baseline, route, target in pairs:
            base, ours = await medians([baseline, route], requests)
            report.add(f"{name}, over {base:.2f} ms", (ours / base - 1) * 100, "%", at_most=target)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=5000)
    parser.add_argument("--requests", type=int, default=500)
    sizes = parser.parse_args()
    report = Report(f"Added to a recall among {sizes.items:,} items (medians)")

    with scratch_folder() as folder, serving(folder) as server:
        admin = server.organization("acme")
        admin.do("agentCreate", handle="agent", home="acme")
        admin.remember([{"scope": "acme", "text": sentence(14)} for _ in range(sizes.items)])
        agent = admin.as_actor("agent")
        asyncio.run(compare(agent, sizes.requests, report))

        env = os.environ | {"WORKLORE_URL": agent.url, "WORKLORE_KEY": agent.key}

        def python(arguments: list[str]) -> None:
            subprocess.run([sys.executable, *arguments], env=env, check=True, capture_output=True)

        commands = [["-m", "worklore", "recall", sentence(6)] for _ in range(15)]
        report.add("worklore recall", median(python, commands) / 1000, "s", at_most=0.5)
        imports = [["-c", "from worklore import Worklore"]] * 15
        report.add(
            "Python's start and the import", median(python, imports) / 1000, "s", at_most=0.3
        )
    report.finish()


if __name__ == "__main__":
    main()
