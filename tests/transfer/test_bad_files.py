"""A damaged file is refused, and an edited one reaches nothing outside the new organization."""

import json

import pytest

from tests.transfer.story import PLATFORM, census, export, labelled, records, restore, signed
from worklore import Worklore
from worklore.access import Credentials
from worklore.client import Unauthenticated
from worklore.core.errors import InvalidInput

ELSEWHERE = "scope_019b7e0000007000800000000000abcd"


@pytest.mark.parametrize(
    ("damage", "saying"),
    [
        (lambda file: b"", "line 1: The file ends without its manifest"),
        (lambda file: file.rsplit(b"\n", 2)[0], "cut short"),
        (lambda file: file[:2000], "no record of an export"),
        (lambda file: file.replace(b"Fridays", b"Mondays"), "changed or damaged"),
        (lambda file: file + file, "follows the manifest"),
        (lambda file: file.replace(b'"version":1', b'"version":2', 1), "format version 2"),
        (lambda file: file.replace(b'"0001_', b'"9999_', 1), "newer Worklore"),
        (lambda file: file.decode().encode("utf-16"), "line 1: This is not the header"),
        (lambda file: b"[" * 100_000, "line 1: This is not the header"),
    ],
)
def test_damage_is_named(company, server, damage, saying):
    with pytest.raises(InvalidInput, match=saying):
        restore(server, damage(company.file))


def test_line_endings_and_a_byte_order_mark_are_no_damage(company, server):
    assert restore(server, b"\xef\xbb\xbf" + company.file.replace(b"\n", b"\r\n") + b"\r\n").secret


@pytest.mark.parametrize(
    ("label", "edit", "saying"),
    [
        ("Description", {"labels": ["Store"]}, "belongs to a server"),
        ("Workspace", {"labels": ["Scope", "Platform"]}, "belongs to a server"),
        ("Run", {"labels": ["Run", "Knowledge"]}, "do not go together"),
        ("User", {"organization": PLATFORM}, "another tenant's"),
        ("Knowledge", {"partition": f"PRODUCTION/{PLATFORM}/ALL//"}, "outside this file"),
        ("Tombstone", {"partition": f"PRODUCTION/{ELSEWHERE}/ALL//"}, "outside this file"),
        ("Partition", {"address": f"PRODUCTION/{PLATFORM}/"}, "outside this file"),
        ("Run", {"scope": ELSEWHERE}, "names no Scope"),
        ("Workspace", {"path": "globex/payables"}, "one parent"),
        ("Workspace", {"policy": '{"runRetentionDays": "x"}'}, "valid integer"),
        ("Knowledge", {"kind": "RUMOUR"}, "kind: Input should be"),
        ("Knowledge", {"tags": ["a", 1]}, "mixes types"),
        ("Knowledge", {"extra": {"a": 1}}, "no record"),
        ("Knowledge", {"id": "mine"}, "not shaped like one"),
        ("Definition", {"json": '{"name": "\\u0073cope"}'}, "as escapes"),
        ("AuditEntry", {"action": "nothing.happened"}, "hash chain breaks"),
    ],
)
def test_an_edit_is_refused_at_its_line_and_nothing_is_written(
    company, server, graph, label, edit, saying
):
    lines, before = records(company.file), census(graph)
    line = labelled(lines, label)[0]
    (line if "labels" in edit else line["properties"]).update(edit)
    with pytest.raises(InvalidInput, match=saying) as caught:
        restore(server, signed(lines))
    assert caught.value.field == f"line {lines.index(line) + 1}" and census(graph) == before


def test_a_link_needs_both_its_ends(company, server):
    link = {"record": "link", "type": "ABOUT", "source": 1, "target": 99_999}
    with pytest.raises(InvalidInput, match="no node 99999"):
        restore(server, signed([*records(company.file), link]))


def test_the_operator_cannot_be_made_an_owner(company, server):
    lines = records(company.file)
    operator = company.operator.graphql("{ viewer { actor { id } } }")["viewer"]["actor"]
    labelled(lines, "Proposal")[0]["properties"]["owner"] = operator["id"]
    with pytest.raises(InvalidInput, match="names the operator"):
        restore(server, signed(lines))


def test_what_a_file_borrows_from_another_tenant_leads_nowhere(company, server, graph, load_world):
    world = load_world("invoice_checks")
    theirs = world.ids["two"]
    (row,) = graph.script("MATCH (n:Knowledge {id: $id}) RETURN n {.*} AS item", id=theirs)
    lines = records(company.file)
    item, user = labelled(lines, "Memory")[0], labelled(lines, "User")[0]
    item["properties"] |= {"slot": row["item"]["slot"], "overrides": [theirs]}
    labelled(lines, "ApiKey")[0]["properties"]["hash"] = Credentials.of("wl_planted").hash
    lines += [
        {"record": "link", "type": type, "source": source["number"], "target": target}
        for type, source, target in [
            ("HAS_ROLE", user, PLATFORM),
            ("OVERRIDES", item, theirs),
            ("PROMOTED_FROM", item, company.common.id),
        ]
    ]
    done = restore(server, signed(lines))

    arrived = json.dumps(records(export(graph, done.organization)))
    assert done.platform_links_dropped == 3
    assert theirs not in arrived and row["item"]["slot"] not in arrived
    with pytest.raises(Unauthenticated):
        Worklore(server.url, "wl_planted").whoami()
