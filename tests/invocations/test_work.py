from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.invocations.office import PAYABLES, Job, decide, permit, rule
from tests.support.api import Refused, refused
from worklore import invocations

CARD = "4111 1111 1111 1111"


@pytest.fixture
def world(load_world):
    world = load_world("company")
    permit(world, rule("read"), rule("pay", "ASK"), rule("mail", "ASK", approver="USER"))
    return world


def inbox(world, caller, selection="id", **filter):
    page = world.api(caller).call("approvals", f"totalCount nodes {{ {selection} }}", filter=filter)
    assert page["totalCount"] == len(page["nodes"])
    return page["nodes"]


def test_only_a_human_admin_sets_permissions_and_what_is_left_out_stays(world):
    world.grant("sharer", "acme", "ADMIN")
    for caller in ("rev", "dee", "bot", "sharer", "acme@TEST"):
        with refused("FORBIDDEN"):
            world.api(caller).call("agentPermissionsSet", agent="bot", autonomous=True)
    world.api("acme").call("agentPermissionsSet", agent="bot", autonomousLimits={"turns": 7})

    shown = "autonomous autonomousLimits { turns toolCalls } tools { tool }"
    assert world.api("rev").call("agentPermissions", shown, agent="bot") == {
        "autonomous": False,
        "autonomousLimits": {"turns": 7, "toolCalls": 200},
        "tools": [{"tool": "read"}, {"tool": "pay"}, {"tool": "mail"}],
    }
    for caller in ("ana", "gus"):
        assert world.api(caller).call("agentPermissions", agent="bot") is None


def test_an_approval_is_for_one_call_with_its_arguments_once(world):
    job = Job(world)
    assert job.ask("pay", amount=5) == job.ask("pay", amount=5) == "WAITING"
    (asked,) = inbox(world, "rev", "id arguments canDecide", status="PENDING")
    assert asked == {"id": job.approval, "arguments": {"amount": 5}, "canDecide": True}
    decide(world, "rev", asked["id"])
    with refused("CONFLICT"):
        decide(world, "dee", asked["id"], False)

    assert job.ask("pay", amount=5000) == job.ask("pay", "2", amount=5) == "WAITING"
    assert Job(world).ask("pay", amount=5) == "WAITING"
    with ThreadPoolExecutor(6) as pool:
        answers = pool.map(lambda _: job.ask("pay", amount=5), range(6))
    assert sorted(answers) == ["ALLOWED"] + ["DENIED"] * 5


def test_an_approval_falls_to_rejection_time_and_a_change_of_rules(world, clock):
    permit(world, rule("pay", "ASK"), approvalMinutes=1)
    job = Job(world)
    for call in "abc":
        job.ask("pay", call)
        decide(world, "rev", job.approval, call != "a", note="Not this one.")
    assert (job.ask("pay", "a"), job.reason[-13:]) == ("DENIED", "Not this one.")
    permit(world)
    assert job.ask("pay", "b") == "DENIED"
    permit(world, rule("pay", "ASK"))
    clock.skip(seconds=61)
    assert (job.ask("pay", "c"), job.reason) == ("DENIED", "The approval for this call expired.")


def test_who_sees_and_who_decides(world):
    jobs = {
        "alone": (Job(world), "pay"),
        "for ana": (Job(world, "bot for ana"), "pay"),
        "for rev": (Job(world, "bot for rev"), "pay"),
        "ana's own": (Job(world, "bot for ana"), "mail"),
        "a guest's": (Job(world, "bot for visitor"), "mail"),
    }
    for job, tool in jobs.values():
        job.ask(tool)
    public = set(jobs) - {"ana's own"}
    sees = dict.fromkeys(["rev", "dee", "aud", "acme", "bot"], public) | {
        "ana": {"for ana", "ana's own"},
        "bot for ana": {"alone", "for ana", "ana's own"},
        "bot for rea": {"alone"},
    }
    decides = {"rev": public - {"for rev"}, "dee": public, "acme": public, "ana": {"ana's own"}}
    names = {job.approval: name for name, (job, _) in jobs.items()}
    for caller in [*sees, "rea", "lee", "gus", "sharer", "operator", "rev@TEST"]:
        listed = {
            names[one["id"]]: one["canDecide"] for one in inbox(world, caller, "id canDecide")
        }
        assert set(listed) == sees.get(caller, set()), caller
        assert {name for name in listed if listed[name]} == decides.get(caller, set()), caller
        for id, name in names.items():
            assert bool(world.api(caller).node(id, "Approval", "id")) == (name in listed)
            if not listed.get(name):
                with refused("FORBIDDEN" if name in listed else "NOT_FOUND"):
                    decide(world, caller, id)

    mine, _ = jobs["for ana"]
    for caller, code in [("bot", "FORBIDDEN"), ("bot for rea", "NOT_FOUND"), ("gus", "NOT_FOUND")]:
        with refused(code):
            mine.do("Report", by=world.api(caller))
    assert world.api("ana").call("invocations", "totalCount") == {"totalCount": 2}


def test_the_inbox_is_paged_at_a_constant_cost(world, statements):
    job = Job(world)
    for call in range(12):
        job.ask("pay", str(call))
    selection = "nodes { id canDecide agent { handle } invocation { step } } pageInfo { endCursor }"
    rev, pages, costs, after = world.api("rev"), [], [], None
    for first in (2, 10):
        statements.clear()
        page = rev.call("approvals", selection, first=first, after=after)
        after = page["pageInfo"]["endCursor"]
        pages += [one["id"] for one in page["nodes"]]
        costs.append(len(statements))
    assert pages == sorted(set(pages), reverse=True) and len(pages) == 12
    assert costs[0] == costs[1]


@pytest.mark.parametrize(
    ("limits", "usage", "reason"),
    [
        ({"toolCalls": 1}, {}, "TOOL_CALLS"),
        ({"turns": 2}, {"turns": 3}, "TURNS"),
        ({"tokens": 100}, {"outputTokens": 11}, "TOKENS"),
        ({"seconds": 100}, {}, "TIME"),
    ],
)
def test_limits_hold_across_a_pause(world, clock, limits, usage, reason):
    permit(world, rule("read"), limits=limits)
    job = Job(world)
    clock.skip(seconds=60)
    assert job.ask("read", usage={"turns": 2, "inputTokens": 90}) == "ALLOWED"
    job.do("Pause", turns=0, inputTokens=0)
    clock.skip(hours=1)
    assert job.do("Resume")["stopReason"] is None
    clock.skip(seconds=60)

    assert job.ask("read", "2", usage) == "DENIED"
    ended = job.do("Finish", output="Done.")
    assert (ended["stopReason"], ended["run"]["status"]) == (reason, "FAILED")
    assert job.do("Finish")["run"] == ended["run"]


def test_one_process_takes_over_a_paused_invocation(world):
    job = Job(world)
    assert job.do("Pause", "kept", state={"at": 3})["kept"]
    with refused("CONFLICT"):
        job.ask("read")

    def resume(_):
        try:
            return str(job.do("Resume", "state")["state"])
        except Refused as refusal:
            return refusal.code

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(resume, range(4))) == ["CONFLICT"] * 3 + ["{'at': 3}"]


def test_policy_governs_what_is_stored(world):
    world.set_policy("acme", dlp={"paymentCards": "REDACT", "emails": "BLOCK"})
    job = Job(world)
    job.ask("pay", card=CARD)
    (asked,) = inbox(world, "rev", "arguments redacted")
    assert asked["redacted"] and "4111" not in str(asked)
    assert not job.do("Pause", "kept", state={"card": CARD})["kept"]
    assert job.do("Resume", "state")["state"] is None
    with refused("POLICY_VIOLATION"):
        world.api("acme").call("agentUpdate", agent="bot", definition="Write to ana@acme.com.")

    world.set_policy("acme", capture="OFF")
    assert not job.do("Pause", "kept", state={"at": 3})["kept"]
    assert job.do("Finish", input="x")["run"] is None
    assert inbox(world, "rev", "status arguments") == [{"status": "EXPIRED", "arguments": None}]


def test_autonomy_is_off_until_allowed_and_stops_when_withdrawn(world):
    with refused("FORBIDDEN", "autonomously"):
        Job(world, autonomous=True)
    permit(world, rule("read"), autonomous=True)
    job = Job(world, autonomous=True)
    assert job.ask("read", usage={"turns": 30}) == "ALLOWED"
    permit(world, rule("read"), autonomous=False)
    assert job.ask("read", "2") == "DENIED"
    assert job.do("Finish")["run"]["status"] == "CANCELLED"


def test_cancelling_a_paused_invocation_records_it_and_all_is_audited(world):
    job = Job(world, "bot for ana")
    assert [job.ask("read"), job.ask("erase"), job.ask("pay")] == ["ALLOWED", "DENIED", "WAITING"]
    job.do("Pause", state={"input": "Invoice 417"})
    with refused("FORBIDDEN"):
        job.do("Cancel", by=world.api("aud"))
    run = job.do("Cancel", by=world.api("ana"))["run"]
    assert (run["status"], run["input"]) == ("CANCELLED", "Invoice 417")
    with refused("CONFLICT"):
        decide(world, "rev", job.approval)
    with refused("CONFLICT"):
        job.do("Resume")

    log = world.api("aud").call("auditLog", "nodes { action targets }", first=100)["nodes"]
    assert [entry["action"] for entry in reversed(log) if job.id in entry["targets"]] == [
        "invocation.start",
        "tool.allowed",
        "tool.denied",
        "tool.waiting",
        "invocation.pause",
        "invocation.cancel",
        "invocation.end",
    ]


def test_an_abandoned_invocation_becomes_a_run_and_then_goes(world, graph, clock):
    for name in ("kept", "forgotten"):
        world.remember(name, scope=PAYABLES)
    job = Job(world)
    world.forget("acme", "forgotten")

    def after(**time):
        clock.skip(**time)
        while graph.write(invocations.sweep):
            pass
        return world.api("rev").node(job.id, "Invocation", "run { failure used { id } }")

    run = after(minutes=11)["run"]
    assert "abandoned" in run["failure"] and run["used"] == [{"id": world.versions["kept"]}]
    assert after(hours=25) is None


def test_a_deleted_user_leaves_nothing(world):
    job, other = Job(world, "bot for ana"), Job(world)
    job.ask("pay", amount=5)
    job.do("Pause", state={"input": "Ana's invoice"})
    other.ask("pay")
    decide(world, "rev", other.approval, note="Fine by me.")
    for user in ("ana", "rev"):
        world.api("acme").call("userDelete", user=user)
    assert world.api("dee").node(job.id, "Invocation", "id") is None
    assert inbox(world, "dee", "id note") == [{"id": other.approval, "note": None}]
