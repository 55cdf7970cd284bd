from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.runs.stories import PAYABLES, listed, record, review
from tests.support.api import refused
from tests.workflows.studio import Studio
from worklore import jobs, runs

WHOLE = """id capture input output failure status model step durationMs modelMs inputTokens
outputTokens recorder { handle } user { handle } used { id }
tools { name status arguments result durationMs }
checks { kind result guideline { id } name detail }"""
HOSTILE = "'}) DETACH DELETE n // <|endoftext|> 🧾 שלום"


def traced(world):
    world.remember("rule", scope="acme", kind="GUIDELINE")
    return {
        "input": {"text": HOSTILE},
        "output": False,
        "failure": "secret reason",
        "model": "small",
        "step": "extract",
        "durationMs": 12.5,
        "modelMs": 10,
        "inputTokens": 300,
        "outputTokens": 0,
        "used": ["rule", "rule"],
        "tools": [
            {"name": "erp", "arguments": {"q": "secret"}, "result": "secret", "durationMs": 2}
        ],
        "checks": [
            {
                "kind": "GUIDELINE",
                "result": "FAILED",
                "guideline": world.ids["rule"],
                "detail": "secret",
            }
        ],
    }


def test_a_run_is_read_back_as_it_was_recorded(load_world):
    world = load_world("company")
    run = record(world, "bot for ana", **traced(world))

    assert world.api("rev").node(run, "Run", WHOLE) == {
        "id": run,
        "capture": "FULL",
        "input": {"text": HOSTILE},
        "output": False,
        "failure": "secret reason",
        "status": "FAILED",
        "model": "small",
        "step": "extract",
        "durationMs": 12.5,
        "modelMs": 10,
        "inputTokens": 300,
        "outputTokens": 0,
        "recorder": {"handle": "bot"},
        "user": {"handle": "ana"},
        "used": [{"id": world.versions["rule"]}],
        "tools": [
            {
                "name": "erp",
                "status": "SUCCEEDED",
                "arguments": {"q": "secret"},
                "result": "secret",
                "durationMs": 2,
            }
        ],
        "checks": [
            {
                "kind": "GUIDELINE",
                "result": "FAILED",
                "guideline": {"id": world.ids["rule"]},
                "name": None,
                "detail": "secret",
            }
        ],
    }
    assert world.recall("bot for ana", query=HOSTILE) == []


def test_metadata_capture_stores_none_of_the_work(load_world, graph):
    world = load_world("company")
    world.set_policy("acme/finance", capture="METADATA")
    run = record(world, "bot", WHOLE, **traced(world))
    fix = review(
        world, "rev", run["id"], "CORRECTED", "correctedFields", correction={"a": "secret"}
    )

    assert (run["capture"], run["input"], run["inputTokens"]) == ("METADATA", None, 300)
    assert (run["tools"][0]["name"], run["checks"][0]["result"]) == ("erp", "FAILED")
    assert fix == {"correctedFields": ["a"]}
    stored = graph.script("MATCH (run:Run {id: $id})<--(part) RETURN run, part", id=run["id"])
    assert len(stored) == 2
    assert "secret" not in str(stored) and "DETACH" not in str(stored)


def test_with_capture_off_the_call_succeeds_and_nothing_is_kept(load_world):
    world = load_world("company")
    world.set_policy("acme", capture="OFF")
    run = record(world, "bot", "id capture input", input="secret")

    assert (run["capture"], run["input"]) == ("OFF", None)
    assert listed(world, "acme") == []
    with refused("NOT_FOUND"):
        review(world, "rev", run["id"])


def test_one_key_gives_one_run_and_never_another_callers(load_world):
    world = load_world("company")
    world.api("bot")
    with ThreadPoolExecutor(12) as pool:
        (run,) = set(pool.map(lambda n: record(world, "bot", runKey="k", output=n), range(12)))

    assert listed(world, "rev") == [run]
    callers = ["sharer", "ana", "bot for ana", "bot for rea", "bot@TEST"]
    others = {record(world, caller, runKey="k") for caller in callers}
    assert len(others - {run}) == len(callers)


def test_a_run_cites_only_what_its_recorder_reads_and_shows_only_what_its_reader_does(load_world):
    world = load_world("company")
    world.remember("shared", scope="acme")
    world.remember("mine", by="bot for ana")
    world.remember("legal", scope="acme/legal", kind="GUIDELINE")
    world.remember("foreign", scope="globex")

    for hidden in ("mine", "legal", "foreign", f"version_{0:032x}", world.ids["shared"]):
        with refused("NOT_FOUND", "used[1]: No such version"):
            record(world, "bot", used=["shared", hidden])
    for guideline in (world.ids["legal"], world.ids["shared"]):
        with refused("NOT_FOUND", "checks[0].guideline"):
            check = {"kind": "GUIDELINE", "result": "PASSED", "guideline": guideline}
            record(world, "bot", checks=[check])
    assert record(world, "roamer", used=["legal"])

    run = record(world, "bot for ana", used=["shared", "mine"])
    for reader, sees in (("ana", ["shared", "mine"]), ("rev", ["shared"]), ("bot", ["shared"])):
        used = world.api(reader).node(run, "Run", "used { knowledge { id } }")["used"]
        assert world.names(version["knowledge"] for version in used) == sees


def test_a_run_names_a_step_of_a_workflow_version_that_its_recorder_reads(load_world):
    world = load_world("company")
    studio = Studio(world)
    ours = studio.version(studio.create("ana", "invoices", PAYABLES, "a>b"))
    theirs = studio.version(studio.create("lee", "contracts", "acme/legal", "a>z"))

    for caller, version in (("bot", theirs), ("bot", "nothing"), ("bot@TEST", ours)):
        with refused("NOT_FOUND", "workflowVersion: No such workflow version"):
            record(world, caller, workflowVersion=version, step="z")
    with refused("NOT_FOUND", "step: No such step"):
        record(world, "bot", workflowVersion=ours, step="z")
    record(world, "bot", step="z")
    whole = record(world, "bot", workflowVersion=ours)
    run = record(world, "bot", "id workflowVersion { id }", workflowVersion=ours, step="b")

    assert run["workflowVersion"] == {"id": ours}
    assert listed(world, "rev", workflow=studio.ids["invoices"]) == [run["id"], whole]


def test_who_may_record_where(load_world):
    world = load_world("company")
    assert record(world, "roamer", at="acme/legal")
    assert record(world, "bot for rea")
    for caller, scope in (
        ("rea", PAYABLES),
        ("aud", PAYABLES),
        ("bot", "acme"),
        ("bot", "platform"),
    ):
        with refused("FORBIDDEN"):
            record(world, caller, at=scope)
    for caller in ("lee", "gus", "bot for lee", "operator"):
        with refused("NOT_FOUND", "No such scope"):
            record(world, caller)


def test_bad_input_names_its_field_and_a_batch_lands_whole_or_not_at_all(load_world, clock):
    world = load_world("company")
    good = {"scope": world.path(PAYABLES), "runKey": "k"}
    for code, field, bad in (
        ("LIMIT_EXCEEDED", "input", {"input": "x" * 1_000_001}),
        ("LIMIT_EXCEEDED", "tools", {"tools": [{"name": "t"}] * 1001}),
        ("INVALID_INPUT", "inputTokens", {"inputTokens": -1}),
        ("INVALID_INPUT", "runKey", {"runKey": "\0"}),
        ("INVALID_INPUT", "checks[0]", {"checks": [{"kind": "GUIDELINE", "result": "PASSED"}]}),
        ("INVALID_INPUT", "startedAt", {"startedAt": clock.after(days=1)}),
        ("NOT_FOUND", "used[0]", {"used": ["nothing"]}),
    ):
        with refused(code, f"runs[1].{field}:"):
            world.api("bot").call("runRecordBatch", runs=[good, good | bad])
    assert listed(world, "rev") == []

    batch = [good, good | {"runKey": None}, good]
    first, second, third = world.api("bot").call("runRecordBatch", "runs { id }", runs=batch)[
        "runs"
    ]
    assert first == third
    assert listed(world, "rev") == [second["id"], first["id"]]


@pytest.fixture
def no_upkeep(server):
    with server.upkeep.paused():
        yield


def test_retention_hides_at_once_and_destroys_in_batches(load_world, clock, graph, no_upkeep):
    world = load_world("company")
    old = [record(world, "bot", runKey=str(n), input="old") for n in range(4)]
    verdict = review(world, "rev", old[1])
    elsewhere = record(world, "lee", at="acme/legal")
    world.set_policy("acme/finance", runRetentionDays=30)
    clock.skip(days=30)

    assert listed(world, "acme") == [elsewhere]
    assert listed(world, "acme", "reviews") == []
    assert [world.api("rev").call("node", "id", id=id) for id in (old[1], verdict)] == [None] * 2
    again = record(world, "bot", runKey="0")
    assert again not in old

    assert graph.write(lambda tx: runs.expire(tx, 2)) == 2
    jobs.Worker(graph, {}, [runs.EXPIRY]).run_schedule(runs.EXPIRY.kind)
    left = """MATCH (n:Run|Review|Trace) WHERE n.id IN $ids OR n.input = '"old"' RETURN n"""
    assert graph.script(left, ids=[*old, verdict]) == []
    assert listed(world, "acme") == [again, elsewhere]
