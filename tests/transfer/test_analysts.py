import asyncio
import csv
import io
import json

from lxml import etree

from worklore import AsyncWorklore, Worklore
from worklore.client import operations

GRAPHML = "{http://graphml.graphdrawing.org/xmlns}"


def rows_of(lore, *where, **filter):
    file = io.BytesIO()
    count = lore.export_csv(file, *where, **filter)
    rows = list(csv.DictReader(io.StringIO(file.getvalue().decode("utf-8-sig"), newline="")))
    assert count == len(rows)
    return rows


def graph_of(lore, *where, **filter):
    file = io.BytesIO()
    lore.export_graphml(file, *where, **filter)
    root = etree.fromstring(file.getvalue())
    declared = {key.get("id") for key in root.iter(f"{GRAPHML}key")}
    assert {data.get("key") for data in root.iter(f"{GRAPHML}data")} <= declared
    found = list(root.iter(f"{GRAPHML}node"))
    nodes = {node.get("id"): {data.get("key"): data.text for data in node} for node in found}
    edges = [(e.get("source"), e[0].text, e.get("target")) for e in root.iter(f"{GRAPHML}edge")]
    assert len(nodes) == len(found) and len(edges) == len(set(edges))
    assert all(source in nodes and target in nodes for source, _, target in edges)
    return nodes, edges


def client(world, caller):
    api = world.api(caller)
    return Worklore(api.url, api.secret)


def test_each_key_gets_what_it_may_read_across_pages(load_world, monkeypatch):
    monkeypatch.setattr(operations, "PAGE_SIZE", 1)
    world = load_world("invoice_checks")
    world.remember("mine", by="ana", scope="acme", about="USER", actor="ana")
    world.remember("trial", by="ana@TEST", scope="acme/payables")
    names = {id: name for name, id in world.ids.items()}
    for caller, expected in {
        "ana": {"two", "three", "mine"},
        "acme": {"two", "three"},
        "lee": {"two"},
        "gus": set(),
        "ana@TEST": {"trial"},
    }.items():
        lore = client(world, caller)
        assert {names.get(row["id"]) for row in rows_of(lore)} - {None} == expected
        assert {names.get(id) for id in graph_of(lore)[0]} - {None} == expected


def test_formulas_and_markup_stay_text(load_world):
    world = load_world("invoice_checks")
    lore, here = client(world, "acme"), world.path("acme/legal")
    risky = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "  =1", "\uff1d1", "'quoted"]
    plain = ['a, "b";=1\r\nc', "</data><!-- \x1b & 発票"]
    lore.remember_all({"text": text, "scope": here, "key": text} for text in risky)
    lore.remember_all({"text": text, "scope": here, "metadata": {"n": [1]}} for text in plain)

    rows = rows_of(lore, here)
    assert {row["text"] for row in rows} == {*(f"'{text}" for text in risky), *plain}
    assert all(row["key"] in ("", row["text"]) for row in rows)
    assert json.loads(rows[0]["metadata"]) == {"n": [1]} and float(rows[0]["confidence"]) > 0
    texts = {node["text"] for node in graph_of(lore, here)[0].values()}
    assert texts == {here, *risky, plain[0], plain[1].replace("\x1b", "\ufffd")}


def test_the_graph_leads_from_a_learning_back_to_its_run(company):
    nodes, edges = graph_of(company.admin, company.slug, kinds=["LEARNING"])
    assert nodes[company.learning.id]["text"] == "Totals double."
    assert (company.review.id, "OF", company.run.id) in edges
    assert {"PROMOTED_FROM", "PRODUCED", "CITES", "IN_SCOPE"} <= {edge[1] for edge in edges}

    nodes, edges = graph_of(company.admin, company.here)
    assert "OVERRIDES" in {edge[1] for edge in edges} and company.common.id in nodes
    assert company.run.id not in graph_of(company.ana)[0]


def test_the_async_client_writes_the_same(company):
    async def rows():
        async with AsyncWorklore(company.admin.url, company.secret) as lore:
            return await lore.export_csv(io.BytesIO(), company.slug)

    assert asyncio.run(rows()) == len(rows_of(company.admin, company.slug)) > 10
