import asyncio

import pytest

from worklore.agents.extraction import Source
from worklore.agents.judge import Judge
from worklore.agents.operations import Guideline

TEXT = "ACME  GmbH, INV-417 of 03/04/2026: 1.250,50 € and $2,000, or 3 400 kr. 东京商事"


@pytest.mark.parametrize("value", ["acme gmbh", "INV-417", 417, 1250.5, 2000, 3400, "东京", None])
def test_an_extracted_value_may_differ_in_spelling(value):
    assert Source({"pages": [TEXT]}).holds(value)


@pytest.mark.parametrize(
    "value", ["INV-41", "2026-04-03", 41, 125050, 1250, "pages", ["ACME", "X"]]
)
def test_an_invented_value_is_not_found(value):
    assert not Source({"pages": [TEXT]}).holds(value)


def results(output, schema=None, check=None, called=(), checks=()):
    guidelines = [Guideline("rule", "A rule.", {"check": check})]
    findings = asyncio.run(Judge(TEXT, schema, guidelines, checks).judge(output, called))
    return [finding.result for finding in findings]


@pytest.mark.parametrize(
    ("check", "result"),
    [
        (None, "UNCHECKED"),
        ({"field": "note"}, "UNCHECKED"),
        ({"require": ["^EUR$"]}, "PASSED"),
        ({"require": ["^EUR$"], "field": "note"}, "FAILED"),
        ({"require": ["."], "field": "absent.too"}, "FAILED"),
        ({"forbid": ["(?i)secret"]}, "FAILED"),
        ({"forbid": ["note"]}, "PASSED"),
        ({"forbid": ["^9$"], "field": "lines.sum"}, "FAILED"),
        ({"jsonSchema": {"enum": ["EUR"]}, "field": "currency"}, "PASSED"),
        ({"jsonSchema": {"required": ["date"]}}, "FAILED"),
        ({"tools": ["lookup"]}, "PASSED"),
        ({"tools": ["lookup", "verify"]}, "FAILED"),
    ],
)
def test_a_guidelines_machine_check(check, result):
    output = {"currency": "EUR", "note": "Top\nSecret", "lines": [{"sum": 1}, {"sum": 9}]}
    assert results(output, check=check, called={"lookup"}) == [result]


def test_extracted_fields_are_found_through_references_and_formats_are_checked():
    schema = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "properties": {"id": {"x-extracted": True}, "of": {"$ref": "#"}, "on": {"format": "date"}},
    }
    assert results({"of": {"id": "INV-417"}}, schema)[:2] == ["PASSED", "PASSED"]
    assert results({"of": {"id": "INV-418"}}, schema)[:2] == ["PASSED", "FAILED"]
    assert results({"on": "2026-13-01"}, schema) == ["FAILED", "UNCHECKED"]


def test_a_users_check_passes_only_with_none_or_true():
    async def later(output, input):
        return "Too short."

    checks = [lambda *_: None, lambda *_: True, lambda *_: False, lambda *_: "", later]
    assert results("Hi", checks=checks)[:5] == ["PASSED"] * 2 + ["FAILED"] * 3
