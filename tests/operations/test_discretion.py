"""Logs, metrics and spans say what happened, and never what anybody wrote."""

import base64
import json
import logging
import re
import warnings
from types import SimpleNamespace

import graphql
import pytest
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from tests.changes.streams import over_sse, over_websocket
from tests.mcp.test_mcp import calling, post, use
from tests.support.api import HTTP, Api, Refused, refused
from tests.support.furnishing import furnish
from worklore import access, telemetry
from worklore.api.schema import executable
from worklore.telemetry.logs import JsonLines, TextLines

PLANTED = "zanzibar"
SCALARS = {
    "Int": 1,
    "Float": 0.5,
    "Boolean": False,
    "DateTime": "2030-01-01T00:00:00Z",
    "JSON": {PLANTED: PLANTED},
}


@pytest.fixture
def told(caplog):
    """All that the shared server tells at its most talkative."""
    lines, spans = [], InMemorySpanExporter()

    class Keep(logging.Handler):
        def emit(self, record):
            lines.extend(form().format(record) for form in (JsonLines, TextLines))

    logging.getLogger().addHandler(handler := Keep())
    with caplog.at_level(logging.DEBUG, "worklore"):
        yield SimpleNamespace(lines=lines, spans=spans)
    logging.getLogger().removeHandler(handler)


def planted(type):
    type = graphql.get_nullable_type(type)
    if graphql.is_list_type(type):
        return [planted(type.of_type)]
    if graphql.is_enum_type(type):
        return next(iter(type.values))
    if graphql.is_input_object_type(type):
        return {name: planted(field.type) for name, field in type.fields.items()}
    return SCALARS.get(type.name, PLANTED)


def use_well(world):
    admin, scope = world.api("acme"), world.path(f"acme/{PLANTED}")
    admin.call("agentCreate", handle=PLANTED, home=scope, actsForUsers=True, definition=PLANTED)
    bot = Api(admin.url, admin.call("keyCreate", "secret", actor=PLANTED, name=PLANTED)["secret"])
    item = {"scope": scope, "text": PLANTED, "key": PLANTED, "tags": [PLANTED]}
    with over_sse(admin) as events, over_websocket(admin) as _:
        admin.remember(**item, metadata={PLANTED: PLANTED})
        next(events)
    bot.acting_for(f"{PLANTED}@example.com").remember(text=f"{PLANTED} again")
    assert PLANTED in bot.call("recall", "prompt", query=PLANTED)["prompt"]
    assert PLANTED in use(bot, "recall", f"?scope={scope}", query=PLANTED)
    admin.call("ingest", source=f"{PLANTED}.md", scope=scope, content=f"# {PLANTED}\n\n{PLANTED}!")
    admin.call("workflowCreate", scope=scope, name=PLANTED, definition={"steps": []})
    run = bot.call("runRecord", "run { id }", scope=scope, input=PLANTED, model=PLANTED)["run"]
    admin.call("runReview", run=run["id"], verdict="CORRECTED", note=PLANTED)
    bot.call("invocationStart", input=PLANTED, session=PLANTED)
    admin.query(f"query {PLANTED} {{ {PLANTED}: viewer {{ __typename }} }}")
    admin.call("userDelete", user=f"{PLANTED}@example.com")
    return bot


def use_badly(world, bot):
    admin, scope = world.api("acme"), world.path(f"acme/{PLANTED}")
    with refused("POLICY_VIOLATION"):
        admin.remember(scope=scope, text=f"password: {PLANTED}123")
    with refused("INVALID_INPUT"):
        admin.call("workflowImport", scope=scope, contentBase64=base64.b64encode(b"<x").decode())
    with refused("UNAUTHENTICATED"):
        Api(admin.url, PLANTED).call("viewer")
    with refused("FORBIDDEN"):
        admin.acting_for(PLANTED).call("viewer")
    for query in (f"{{ {PLANTED} }}", PLANTED, f'{{ users(first: "{PLANTED}") {{ totalCount }} }}'):
        admin.post(query)
        HTTP.get(f"{admin.url}/graphql", params={"query": query}, headers=admin.headers)
        with over_websocket(admin, query) as events, refused("INVALID_INPUT"):
            next(events)
    HTTP.post(f"{admin.url}/graphql", content=PLANTED, headers=admin.headers)
    HTTP.get(f"{admin.url}/{PLANTED}?{PLANTED}", headers={"baggage": f"a={PLANTED}"})
    for message in (calling(PLANTED), calling("recall", budget=PLANTED), {"method": PLANTED}):
        post(bot, message)
    post(bot, calling("recall"), Origin=f"http://{PLANTED}.example")
    for root in (executable.query_type, executable.mutation_type):
        for name, field in root.fields.items():
            given = {name: planted(argument.type) for name, argument in field.args.items()}
            given = given.get("input", given)
            try:
                admin.call(name, **given | ({"scope": scope} if "scope" in given else {}))
            except Refused as refusal:
                assert refusal.code != "INTERNAL", name


def test_no_key_and_no_text_reaches_logs_metrics_or_spans(load_world, server, told, monkeypatch):
    def fail(*_):
        raise RuntimeError(PLANTED) from KeyError(PLANTED)

    with telemetry.exporting_traces(told.spans):
        world = load_world(f"scopes: [acme/ops, acme/{PLANTED}]")
        furnish(world)
        bot = use_well(world)
        use_badly(world, bot)
        monkeypatch.setattr(access, "organizations", fail)
        with refused("INTERNAL"):
            world.api("acme").call("organizations")
        while server.upkeep.step():
            pass
        logging.getLogger("py.warnings").warning(warnings.formatwarning(PLANTED, Warning, "", 1))

    logs, metrics = "\n".join(told.lines), telemetry.exposition().decode()
    spans = "\n".join(span.to_json() for span in told.spans.get_finished_spans())
    for said in (logs, metrics, spans):
        assert all(word in said for word in ("runReview", "access/identify", "POLICY_VIOLATION"))
        for key in (bot.secret, world.api("acme").secret):
            assert key not in said and access.Credentials.of(key).hash not in said
        assert [line for line in said.splitlines() if PLANTED in line] == []
        assert world.path("acme") not in said
    assert "RuntimeError" in logs and "KeyError" in logs
    assert not re.search(r"[a-z]_[0-9a-f]{32}", metrics)  # nor an id


def test_a_request_id_is_kept_or_made_and_finds_a_fault(operator, told, monkeypatch):
    monkeypatch.setattr(access, "organizations", lambda *_: 1 / 0)

    def ask(id):
        body = {"query": "{ organizations { __typename } }"}
        headers = operator.headers | {"X-Request-Id": id}
        response = HTTP.post(f"{operator.url}/graphql", json=body, headers=headers)
        named = response.json()["errors"][0]["extensions"]["requestId"]
        assert response.headers["x-request-id"] == named
        return named

    assert ask("gateway-7") == "gateway-7"
    assert len(ask('"}{ forged')) == len(ask("x" * 129)) == 16
    records = [json.loads(line) for line in told.lines if line.startswith("{")]
    ours = [record for record in records if record.get("request_id") == "gateway-7"]
    (fault,) = (record for record in ours if record["level"] == "error")
    assert "ZeroDivisionError" in fault["stack"] and fault["key_id"].startswith("key_")
    assert any("access/identify" in record["message"] for record in ours)


@pytest.mark.parametrize("transport", ["http", "mcp"])
def test_a_trace_continues_its_callers_down_to_each_statement(load_world, told, transport):
    world = load_world("invoice_checks")
    ana, scope = world.api("ana"), world.path("acme/payables")
    parent = {"traceparent": f"00-{7:032x}-{9:016x}-01"}
    with telemetry.exporting_traces(told.spans):
        if transport == "mcp":
            post(ana, calling("recall", query="checks", scope=scope), **parent)
        else:
            query = f'{{ recall(input: {{scope: "{scope}", query: "checks"}}) {{ prompt }} }}'
            HTTP.post(f"{ana.url}/graphql", json={"query": query}, headers=ana.headers | parent)
        ana.call("viewer")  # spans end after the answer has left, and before the next one does

    spans = [span for span in told.spans.get_finished_spans() if span.context.trace_id == 7]
    names = {span.context.span_id: span.name for span in spans} | {9: "caller"}
    edges = {(names[span.parent.span_id], span.name) for span in spans}
    request = "mcp /mcp" if transport == "mcp" else "http /graphql"
    assert edges >= {
        ("caller", request),
        (request, "query recall"),
        ("query recall", "embed query"),
        ("query recall", "access/identify"),
    }


def test_nothing_is_traced_unless_the_settings_ask(monkeypatch):
    from worklore.telemetry.traces import _configured_exporter

    for name in ("TRACES_EXPORTER", "EXPORTER_OTLP_ENDPOINT", "EXPORTER_OTLP_TRACES_ENDPOINT"):
        monkeypatch.delenv(f"OTEL_{name}", raising=False)
    assert _configured_exporter() is None
    monkeypatch.setenv("OTEL_TRACES_EXPORTER", "console")
    assert _configured_exporter() is not None
    monkeypatch.setenv("OTEL_SDK_DISABLED", "true")
    assert _configured_exporter() is None
