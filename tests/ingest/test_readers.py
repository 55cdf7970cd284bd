import json
import sys
import threading
import tracemalloc
from datetime import datetime
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.ingest.files import pdf, read, word, workbook, zipped
from worklore.readers import Options, Spool, TooLarge, Unreadable

HANDBOOK = """\
---
title: Handbook
---
Welcome.

# Travel ##
Book early,
and compare.

Flights
-------
Bring:

- a passport
- a card

```sh
# not a heading

book --now
```
<!-- x -->

***
<!-- a draft -->

# C#
"""


def said(pieces):
    return [(piece["position"], piece["text"]) for piece in pieces]


@pytest.mark.parametrize("saved", [HANDBOOK, "\ufeff" + HANDBOOK.replace("\n", " \r\n")])
def test_markdown_is_split_by_heading_and_paragraph(saved):
    assert said(read("handbook.MD", saved)) == [
        ("line 4", "Welcome."),
        ("line 7", "Travel\nBook early,\nand compare."),
        ("line 12", "Travel > Flights\nBring:\n- a passport\n- a card"),
        ("line 17", "Travel > Flights\n```sh\n# not a heading\n\nbook --now\n```\n<!-- x -->"),
        ("line 27", "C#"),
    ]


def test_a_long_table_is_cut_at_the_same_rows_after_an_insertion():
    header = "| Supplier | Terms |\n|---|---|\n"
    rows = [f"| Supplier {number} | Pays within {number} days |" for number in range(400)]
    before = [piece["text"] for piece in read("a.md", header + "\n".join(rows))]
    after = [piece["text"] for piece in read("a.md", header + "\n".join(["| New | Now |", *rows]))]
    assert len(before) > 10
    assert all(text.startswith(header) and len(text) < 2200 for text in before)
    assert "\n".join(text.removeprefix(header) for text in before) == "\n".join(rows)
    assert len(set(after) - set(before)) == 1


def test_pdf_word_and_html_become_paragraphs():
    assert said(read("a.pdf", pdf("Pay on time.", "Keep receipts."))) == [
        ("page 1", "Pay on time."),
        ("page 2", "Keep receipts."),
    ]
    expected = [("paragraph 1", "Travel\nBook early."), ("paragraph 2", "Travel\nUse cost_code.")]
    assert said(read("a.docx", word("Travel", "Book early.", "Use cost_code."))) == expected
    page = "<script>x()</script><h1>Travel</h1><p>Book early.</p><p>Use cost_code.</p>"
    assert said(read("a.html", page)) == expected


def test_a_page_fetches_nothing():
    asked = []

    class Listener(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Listener) as listener:
        threading.Thread(target=listener.serve_forever, args=[0.01], daemon=True).start()
        url = f"http://127.0.0.1:{listener.server_port}/"
        page = f'<link rel="stylesheet" href="{url}"><img src="{url}"><iframe src="{url}"></iframe>'
        assert said(read("a.html", f"{page}<p>Hello.</p>")) == [("paragraph 1", "Hello.")]
        listener.shutdown()
    assert asked == []


def test_without_the_extra_the_message_names_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "markitdown.converters", None)
    with pytest.raises(Unreadable, match=r"pip install 'worklore\[documents\]'"):
        read("a.pdf", pdf("Hello."))


ROW = {
    "text": "Pay in 30 days, net.",
    "section": "7",
    "id": "7",
    "kind": "SKILL",
    "tags": ["ap", "terms"],
    "metadata": {"Team": "Payables"},
    "confidence": 0.8,
    "pinned": True,
    "observedAt": "2026-01-31T00:00:00Z",
}
COLUMNS = ["ID", "Text", "Kind", "Tags", "Confidence", "Pinned", "Observed at", "Team"]
CELLS = [7, ROW["text"], "skill", "ap, terms", 0.8, True, datetime(2026, 1, 31), "Payables"]  # noqa: DTZ001


RECORD = dict(zip(COLUMNS, CELLS, strict=True))
SAVED = {
    "clean.csv": ",".join(COLUMNS)
    + '\n7,"Pay in 30 days, net.",SKILL,ap;terms,0.8,true,2026-01-31,Payables',
    "spreadsheet.csv": f"\ufeffsep=;\r\nText\r\n\r\n{';'.join(COLUMNS)};\r\n;;\r\n"
    "7;Pay in 30 days, net.;Skill;ap, terms;0,8;x;31.01.2026;Payables;\r\n",
    "typed.tsv": "\t".join(COLUMNS)
    + "\n7\t Pay in 30 days, net. \tskill\tap|terms\t80%\tYes\tJan 31, 2026\tPayables",
    "a.xlsx": workbook(Notes=[["Ask Ana"]], Terms=[["Our terms"], [], COLUMNS, [], CELLS]),
    "a.jsonl": f"\n{json.dumps(RECORD, default=str)}\n\n",
    "a.json": json.dumps([RECORD], default=str, indent=2),
}
SAVED["pasted.csv"] = f"```csv\n{SAVED['clean.csv']}\n```\n"


@pytest.mark.parametrize("name", SAVED)
def test_a_row_is_the_same_however_it_was_saved(name):
    (piece,) = read(name, SAVED[name])
    del piece["position"]
    assert piece == ROW


def test_options_settle_what_a_file_leaves_open():
    (piece,) = read(
        "a.csv", "Q,A,date\nWhen?,Now.,01/02/2026", text_columns=["Q", "A"], day_first=True
    )
    assert (piece["text"], piece["observedAt"]) == ("Q: When?\nA: Now.", "2026-02-01T00:00:00Z")
    assert said(read("a", "Café".encode("cp1252"), format="txt", encoding="cp1252")) == [
        ("line 1", "Café")
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "text,date\na,\nb,01/02/2026", "line 3: date '01/02/2026' could be day first"),
        ("a.csv", "text,date\na,March", "line 2: date 'March' is not a whole date"),
        ("a.csv", 'text,id\n"a\nb",1\nc,1', "line 4: '1' is also the id at line 2"),
        ("a.csv", 'text\na\n"b\nc', "line 3: A quote is not closed"),
        ("a.csv", "text,id\na, b,1", "line 2: It has more cells than the header"),
        ("a.csv", "text,id\n,1", "line 2: It has no text"),
        ("a.csv", "note,id\na,1", "line 1: No column is named text; this row has 'note', 'id'"),
        ("a.csv", "id,kind\n1,MEMORY\n2,SKILL", "line 1: No column is named text"),
        ("a.csv", "text,Text\na,b", "line 1: Two columns are named 'text'"),
        ("a.csv", "text,scope\na,acme/hr", "line 2: scope 'acme/hr' would place this one item"),
        ("a.csv", "text,kind\na,learning", "line 2: kind 'learning' must be MEMORY"),
        ("a.csv", "text\na\ncafé".encode("cp1252"), "line 3: This is not utf-8 text"),
        ("a.xlsx", workbook(Terms=[["text"], ["#REF!"]]), "sheet Terms, row 2: A formula gives"),
        ("a.xlsx", b"text\na", "This is no Excel workbook"),
        ("a.jsonl", '{"text": "a"}\n{"text": "b"\n{"text": "c"}', "starts on line 2"),
        ("a.jsonl", '{"text": "a"}\n{"text": "b"', "line 2: This is not JSON"),
        ("a.jsonl", '{"text": "a"}\n7', "line 2: Expected an object"),
        ("a.json", '[{"role": "robot", "content": "a"}]', "line 1: The role is 'robot'"),
        ("a.pdf", b"Hello", "This is no PDF"),
        ("a.pdf", pdf(""), "OCR"),
        ("a.md", "\n\n", "holds nothing"),
        ("a.doc", "a", "format is unknown"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "bytes",
)
def test_a_refusal_names_the_line_and_the_cause(name, content, message):
    with pytest.raises(Unreadable) as caught:
        read(name, content)
    assert str(caught.value).startswith(name)
    assert message in str(caught.value)


def test_limits():
    bomb = zipped({"word/document.xml": " " * 20_000_000})
    for name, content in [
        ("a.docx", bomb),
        ("a.xlsx", bomb),
        ("a.txt", "a" * 1_000_001),
        ("a.json", '{"text": "a", "more": ' + "[" * 100_000),
        ("a.html", "<div>" * 3_000 + "a"),
    ]:
        with pytest.raises(TooLarge):
            read(name, content)


def test_both_message_shapes_give_the_same_turns():
    openai = [
        {"role": "system", "content": "The password is hunter2."},
        {"role": "user", "content": "When is it due?"},
        {"role": "assistant", "content": None, "tool_calls": [{"id": "1"}]},
        {"role": "tool", "content": "31 May"},
        {"role": "assistant", "content": "In May."},
    ]
    anthropic = [
        {"role": "user", "content": [{"type": "text", "text": "When is it due?"}]},
        {"role": "assistant", "content": [{"type": "tool_use", "id": "1", "input": {}}]},
        {"role": "user", "content": [{"type": "tool_result", "content": "31 May"}]},
        {
            "role": "assistant",
            "content": [{"type": "thinking"}, {"type": "text", "text": "In May."}],
        },
    ]
    for content in (openai, {"system": "Be brief.", "messages": anthropic}):
        turns = read("a.json", json.dumps(content))
        assert [turn["text"] for turn in turns] == ["user: When is it due?", "assistant: In May."]
        assert turns[1]["section"] == f"{turns[0]['thread']}, turn 2"
    two = read("a.jsonl", (json.dumps({"messages": openai}) + "\n") * 2)
    assert len({turn["thread"] for turn in two}) == 2


def test_memory_does_not_grow_with_a_file_of_one_line(tmp_path):
    file = tmp_path / "mem0.json"
    memories = [{"id": n, "memory": "word " * 1000, "user_id": f"u{n % 7}"} for n in range(4000)]
    file.write_text(json.dumps({"results": memories}))
    assert file.stat().st_size > 20_000_000
    tracemalloc.start()
    try:
        with Spool() as spool, file.open("rb") as opened:
            spool.add("mem0.json", "mem0.json", opened, Options())
            assert sum(len(part.pieces) for part in spool.parts()) == 4000
        assert tracemalloc.get_traced_memory()[1] < 5_000_000
    finally:
        tracemalloc.stop()
