"""Whatever our own parsers are given, they read it or refuse it with an error of ours."""

import io
import json
import re
from contextlib import suppress
from datetime import date

import graphql
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.ingest.files import read, word, workbook
from tests.ingest.test_readers import HANDBOOK
from tests.limits.damage import ODD, files, fuzzing, raw, texts, values, zips
from tests.support.manual import ROOT
from worklore import client
from worklore.api import sizes
from worklore.api.operations import Malformed, prepare
from worklore.api.schema import executable
from worklore.audit.feed import Cursors, Place
from worklore.cli.apply.manifest import read_manifest
from worklore.core import limits
from worklore.core.errors import InvalidInput, LimitExceeded
from worklore.core.paging import Paging
from worklore.core.values import parse
from worklore.gate.lineage import _parse as lineage_cursor
from worklore.invocations import patterns
from worklore.readers import Unreadable
from worklore.transfer import records
from worklore.workflows import files as workflow_files

REFUSED = (InvalidInput, LimitExceeded)
TABLE = """id,text,kind,tags,confidence,pinned,observed at,metadata,user,other
1,"Pay on Fridays, or ""later"".",skill,"a, b",80%,yes,2024-03-01 10:00,"{""a"": 1}",ana,1.5
2,Post by cost centre.,memory,,0.5,no,13/02/2024,,,
"""
SHEET = workbook(Facts=[["text", "observed at", "confidence"], ["Pay.", date(2024, 3, 1), 0.5]])
WHEN = "2024-03-01T10:00:00Z"
TURN = {"role": "user", "content": [{"type": "text", "text": "Hello."}], "timestamp": 1709287200}
RECORDS = [
    {"id": 1, "text": "Pay.", "tags": ["a"], "confidence": 0.5, "expiresAt": WHEN, "metadata": {}},
    {
        "results": [
            {"id": "m", "memory": "Tea.", "user_id": "a", "categories": ["b"], "created_at": WHEN}
        ]
    },
    [
        {"type": "entity", "name": "Ana", "entityType": "person", "observations": ["Likes tea."]},
        {"type": "relation", "from": "Ana", "to": "Acme", "relationType": "works at"},
    ],
    {"id": "chat", "user_id": "ana", "messages": [TURN, {"role": "assistant", "content": "Hi."}]},
    [TURN | {"thread": "t", "name": "Ana"}],
]
INGESTED = {
    "md": files(HANDBOOK),
    "csv": files(TABLE),
    "json": st.one_of([files(json.dumps(sample)) for sample in RECORDS]),
    "html": files("<h1>Pay</h1><ol start='2'><li>Now</li></ol><table><td colspan='2'>1</table>"),
    "xlsx": raw(SHEET) | zips(SHEET, "xl/worksheets/sheet1.xml") | zips(SHEET, "xl/workbook.xml"),
    "docx": zips(word("Pay", "On Fridays."), "word/document.xml"),
}
BPMN, N8N = (
    (ROOT / "tests/workflows/samples" / name).read_text(encoding="utf-8")
    for name in ("expenses.bpmn", "helpdesk.json")
)
NATIVE = workflow_files.export(workflow_files.read(BPMN.encode()), workflow_files.Format.JSON)
QUERY = """query A($n: Int! = 5, $in: RecallInput! = {limit: 3}) { recall(input: $in) { ...view }
  a: scopes(first: $n) { nodes { ... on Scope { knowledge(first: 7) @skip(if: false) { totalCount
  } } } } __schema { types { name } } } fragment view on Composition { items { score } }
  mutation B($all: [KnowledgeInput!]!) { remember(input: {items: $all}) { items { id } } }"""
QUERY = QUERY.replace("Composition", str(executable.query_type.fields["recall"].type).rstrip("!"))
VARIABLES = {"n": 2, "in": {"limit": 4, "filter": {"tags": ["a"]}}, "all": [{"text": "Pay."}]}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("format", INGESTED)
@fuzzing
@given(st.data())
def test_a_file_to_ingest(format, data):
    with suppress(Unreadable):
        for piece in read(f"a.{format}", data.draw(INGESTED[format])):
            assert piece["text"].strip() and piece["position"]


@pytest.mark.parametrize("sample", [BPMN, N8N, NATIVE], ids=["bpmn", "n8n", "native"])
@fuzzing
@given(st.data())
def test_a_workflow_that_is_read_can_be_written_in_every_format(sample, data):
    try:
        definition = workflow_files.read(data.draw(files(sample)))
    except REFUSED:
        return
    written = {
        format: workflow_files.export(definition, format) for format in workflow_files.Format
    }
    assert workflow_files.read(written["JSON"].encode()) == definition


@fuzzing
@given(files((ROOT / "examples/org.yaml").read_text(encoding="utf-8")))
def test_an_organization_in_a_file(tmp_path, content):
    (file := tmp_path / "org.yaml").write_bytes(content)
    with suppress(client.InvalidInput, client.LimitExceeded):
        read_manifest(file)


def _export():
    node = records.Node(0, ["Scope"], {"id": "a", "tags": ["b"], "n": 1}, {"vector": b"ab"})
    header = records.Header(records.VERSION, "scope_1", "acme", WHEN, "model", ["0001"])
    records.write(file := io.BytesIO(), header, [node, records.Link("CHILD_OF", 0, "platform")])
    return file.getvalue()


EXPORT = _export()


@fuzzing
@given(
    raw(EXPORT)
    | texts(EXPORT.decode()).map(str.encode)
    | values([json.loads(line) for line in EXPORT.splitlines()])
    .filter(lambda lines: isinstance(lines, list))
    .map(lambda lines: "\n".join(map(json.dumps, lines)).encode())
)
def test_an_export_is_refused_unless_its_records_are_as_written(content):
    def records_in(content):
        return [line.record for line in records.read(io.BytesIO(content))]

    with suppress(*REFUSED):
        assert records_in(content) == records_in(EXPORT)


@fuzzing
@given(st.data())
def test_a_cursor(data):
    cursors = Cursors(type("Chain", (), {"secret": "s", "position": 9}), "epoch")
    sealed = cursors.write(Place(3))
    at, odd = data.draw(st.integers(0, 40)), data.draw(st.sampled_from([*ODD, "\ud800"]))
    with suppress(*REFUSED):
        assert cursors.read(sealed[:at] + odd + sealed[at:]) == Place(3)
    with suppress(*REFUSED):
        id = f"item_{'0' * 32}"
        lineage_cursor(parse(Paging, {"after": data.draw(texts(f"{id} {id} 12"))}).after)


@fuzzing
@given(
    texts("https://*.acme.example/in%20voices/**"), texts("https://a.acme.example/in%20voices/1")
)
def test_a_tool_pattern_touches_whatever_it_covers(pattern, resource):
    try:
        checked = (patterns.checked(pattern),)
    except ValueError:
        return
    assert patterns.touches(checked, resource) or not patterns.covers(checked, resource)


@fuzzing
@given(st.just(QUERY) | texts(QUERY), st.sampled_from("AB"), st.just(VARIABLES) | values(VARIABLES))
def test_the_check_of_a_querys_cost(query, name, variables):
    variables = variables if isinstance(variables, dict) else {}
    with suppress(Malformed, *REFUSED):
        operation = prepare(query, name, variables)
        operation.check_lists(variables)
        assert graphql.validate(executable, operation.document) == []


@fuzzing
@given(values({"a,[": ['"{', "\\", {"b": [1, "\\\\,"]}, []]}))
def test_values_are_counted_outside_strings_only(monkeypatch, value):
    text = json.dumps(value)
    count = len(re.findall(r"[,\[{]", re.sub(r'"(?:[^"\\]|\\.)*"', "", text)))
    monkeypatch.setattr(limits, "BODY_VALUES", count)
    sizes.require_few_values(text)
    monkeypatch.setattr(limits, "BODY_VALUES", count - 1)
    with pytest.raises(LimitExceeded):
        sizes.require_few_values(text)
