import posixpath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.invocations.office import rule
from worklore.access import Role
from worklore.core.errors import InvalidInput, LimitExceeded
from worklore.core.values import parse
from worklore.invocations.permissions import Permissions

RULES = parse(
    Permissions,
    {
        "tools": [
            rule("read", path="invoices/**"),
            rule("read", "DENY", path="invoices/payroll/**"),
            rule("read", "DENY", path="*.pem"),
            rule("read", "ASK", path="invoices/legal/**"),
            rule("mail", to="*@acme.example"),
            rule("fetch", url="https://*.acme.example/**"),
            rule("copy", source="in/*", target="out/*"),
            rule("refund", userRole="WRITER"),
            rule("pay", **{"payee.account": "41*"}),
        ]
    },
)


@pytest.mark.parametrize(
    ("tool", "arguments", "effect"),
    [
        ("read", {"path": "invoices/2026/März 1.pdf"}, "ALLOW"),
        ("Read", {"path": "invoices/a.pdf"}, "DENY"),
        ("erase", {}, "DENY"),
        ("read", {}, "DENY"),
        ("read", {"path": {"is": "invoices/a"}}, "DENY"),
        ("read", {"path": []}, "DENY"),
        ("read", {"path": ["invoices/a", "invoices/b"]}, "ALLOW"),
        ("read", {"path": ["invoices/a", "salaries"]}, "DENY"),
        ("read", {"path": "invoices-old/a"}, "DENY"),
        ("read", {"path": "INVOICES/a"}, "DENY"),
        ("read", {"path": "invoices/../salaries"}, "DENY"),
        ("read", {"path": "invoices/%252e%252e/salaries"}, "DENY"),
        ("read", {"path": "invoices/..\\salaries"}, "DENY"),
        ("read", {"path": "invoices/．．/salaries"}, "DENY"),
        ("read", {"path": "invoices/a\n/etc"}, "DENY"),
        ("read", {"path": "invoices/PayRoll/a"}, "DENY"),
        ("read", {"path": "invoices/payroll"}, "DENY"),
        ("read", {"path": "invoices//./payroll. /a"}, "DENY"),
        ("read", {"path": "invoices/pay\u200broll/a"}, "DENY"),
        ("read", {"path": "invoices/keys/a.PEM"}, "DENY"),
        ("read", {"path": "invoices/" + "a" * 5000}, "DENY"),
        ("read", {"path": "invoices/legal/a"}, "ASK"),
        ("read", {"path": "invoices/LEGAL/a"}, "ASK"),
        ("read", {"path": "INVOICES/legal/a"}, "DENY"),
        ("mail", {"to": "ana@acme.example"}, "ALLOW"),
        ("mail", {"to": "x@else.example,ana@acme.example"}, "DENY"),
        ("fetch", {"url": "https://erp.acme.example/a?b=1"}, "ALLOW"),
        ("fetch", {"url": "https://else.example#.acme.example/a"}, "DENY"),
        ("copy", {"source": "in/a", "target": "out/a"}, "ALLOW"),
        ("copy", {"source": "in/a", "target": "in/b"}, "DENY"),
        ("copy", {"source": "in/a%2Fb", "target": "out/a"}, "DENY"),
        ("pay", {"payee": {"account": 417}}, "ALLOW"),
        ("pay", {"payee": {"account": 517}}, "DENY"),
    ],
)
def test_a_call_is_ruled_on_by_what_it_names(tool, arguments, effect):
    assert RULES.rule_on(tool, arguments, ()).effect == effect


def test_a_rule_can_need_a_role_of_the_user():
    assert RULES.rule_on("refund", {}, {Role.READER}).effect == "DENY"
    assert RULES.rule_on("refund", {}, {Role.READER, Role.WRITER}).effect == "ALLOW"
    assert "refund" not in [one.tool for one in RULES.offered(())]


@given(st.lists(st.sampled_from(["invoices", "payroll", "PAYROLL", "..", ".", "", "a"])))
def test_an_allowed_path_resolves_inside_what_is_allowed(names):
    path = "/".join(["invoices", *names])
    if RULES.rule_on("read", {"path": path}, ()).effect == "ALLOW":
        resolved = posixpath.normpath(path).lower().split("/")
        assert resolved[0] == "invoices" and resolved[1:2] != ["payroll"]


def test_many_stars_do_not_backtrack():
    rules = parse(Permissions, {"tools": [rule("read", path="**a" * 100 + "b")]})
    assert rules.rule_on("read", {"path": "a" * 4000}, ()).effect == "DENY"


@pytest.mark.parametrize(
    "tools",
    [
        [rule("read*")],
        [rule("read", path="../**")],
        [rule("read", approver="USER")],
        [rule("read", "DENY", userRole="READER")],
        [rule("read")] * 201,
    ],
)
def test_a_rule_that_cannot_mean_what_it_says_is_refused(tools):
    with pytest.raises((InvalidInput, LimitExceeded), match="tools"):
        parse(Permissions, {"tools": tools})
