import pytest
from pytest import approx

from tests.runs.stories import record, review
from tests.support.api import refused
from worklore.runs.rates import change, rate

SHARE = "{ count sampleSize }"


def evaluate(world, selection, **filter):
    return world.api("rev").call("agentEvaluation", selection, filter=filter)


def share(count, of):
    return {"count": count, "sampleSize": of}


@pytest.mark.parametrize(
    ("count", "size", "low", "high"),
    [(5, 10, 0.2366, 0.7634), (0, 20, 0, 0.1611), (20, 20, 0.8389, 1), (0, 0, 0, 1)],
)
def test_wilson_intervals(count, size, low, high):
    found = rate(count, size)
    assert (found.low, found.high) == approx((low, high), abs=1e-4)


def test_a_change_is_significant_only_with_enough_runs():
    moved = change(rate(48, 80), rate(56, 70))
    assert (moved.difference, moved.low, moved.high) == approx((0.2, 0.0524, 0.3339), abs=1e-4)
    assert moved.significant
    assert not change(rate(3, 5), rate(4, 5)).significant
    assert change(rate(0, 0), rate(4, 5)) is None


def test_figures_overall_and_by_agent_step_and_model(load_world):
    world = load_world("company")
    rule = world.remember("rule", scope="acme", kind="GUIDELINE")

    def run(by, step, model, schema, guidelines, **more):
        checks = [{"kind": "GUIDELINE", "guideline": rule, "result": one} for one in guidelines]
        checks.append({"kind": "SCHEMA", "result": schema})
        return record(world, by, step=step, model=model, checks=checks, **more)

    a = run("bot", "read", "s", "PASSED", ["PASSED", "FAILED"], durationMs=10, inputTokens=5)
    b = run("bot", "read", "l", "PASSED", ["PASSED", "UNCHECKED"], durationMs=20, inputTokens=0)
    c = run("bot", "post", "s", "FAILED", ["UNCHECKED"], durationMs=90, failure="No JSON.")
    run("sharer", "read", "s", "UNCHECKED", [], status="CANCELLED")
    review(world, "rev", a, "CORRECTED", correction={"date": 1, "total": 1})
    review(world, "dee", a, "CORRECTED", correction={"date": 2})
    review(world, "rev", b, "CORRECTED", correction={"withdrawn": 1})
    review(world, "rev", b)
    review(world, "rev", c, "REJECTED", correction={"date": 1})

    rates = ("success", "schemaPass", "guidelinePass", "otherPass", "confirm", "correction")
    assert evaluate(
        world,
        f"""runs uncheckedGuidelines {" ".join(f"{name}: {name}Rate {SHARE}" for name in rates)}
        correctedFields {{ field runs }} durationMs {{ mean median p95 }}
        inputTokens {{ sampleSize total }} outputTokens {{ mean }}""",
    ) == {
        "runs": 4,
        "uncheckedGuidelines": 2,
        "success": share(2, 3),
        "schemaPass": share(2, 3),
        "guidelinePass": share(1, 2),
        "otherPass": share(0, 0),
        "confirm": share(1, 3),
        "correction": share(1, 3),
        "correctedFields": [{"field": "date", "runs": 2}, {"field": "total", "runs": 1}],
        "durationMs": {"mean": 40, "median": 20, "p95": approx(83)},
        "inputTokens": {"sampleSize": 2, "total": 5},
        "outputTokens": {"mean": None},
    }

    def groups(by, **filter):
        inner = "agent { handle } step model evaluation { runs correctedFields { field } }"
        return [
            (
                g["agent"] and g["agent"]["handle"],
                g["step"],
                g["model"],
                g["evaluation"]["runs"],
                [one["field"] for one in g["evaluation"]["correctedFields"]],
            )
            for g in evaluate(world, f"groups(by: [{by}]) {{ {inner} }}", **filter)["groups"]
        ]

    assert groups("AGENT") == [
        ("bot", None, None, 3, ["date", "total"]),
        ("sharer", None, None, 1, []),
    ]
    assert groups("STEP, MODEL", agent="bot") == [
        (None, "post", "s", 1, ["date"]),
        (None, "read", "l", 1, []),
        (None, "read", "s", 1, ["date", "total"]),
    ]
    assert groups("MODEL", step="read", model="s") == [(None, None, "s", 2, ["date", "total"])]


def test_periods_follow_the_calendar(load_world):
    world = load_world("company")
    for moment in ("2024-01-28T23:59:59Z", "2024-01-29T00:00:00Z", "2024-03-01T00:30:00+01:00"):
        record(world, "bot", startedAt=moment)

    def periods(length):
        selection = f"periods(length: {length}) {{ since before evaluation {{ runs }} }}"
        found = evaluate(world, selection)["periods"]
        return [(p["since"][5:10], p["before"][5:10], p["evaluation"]["runs"]) for p in found]

    assert periods("DAY") == [("02-29", "03-01", 1), ("01-29", "01-30", 1), ("01-28", "01-29", 1)]
    assert periods("WEEK") == [("02-26", "03-04", 1), ("01-29", "02-05", 1), ("01-22", "01-29", 1)]
    assert periods("MONTH") == [("02-01", "03-01", 1), ("01-01", "02-01", 2)]
    week = {"since": "2024-01-29T00:00:00Z", "before": "2024-02-05T00:00:00Z"}
    assert evaluate(world, "runs trend { after { runs } }", period=week) == {
        "runs": 1,
        "trend": {"after": {"runs": 1}},
    }


def test_the_trend_and_the_rate_around_an_items_arrival(load_world, clock):
    world = load_world("company")
    for days in (90, 20, 10, 3):
        run = record(world, "bot", startedAt=clock.after(days=-days))
        review(world, "rev", run, "CORRECTED")
    lesson, hidden = world.remember("lesson", scope="acme"), world.remember("x", scope="acme/legal")
    review(world, "rev", record(world, "bot", used=["lesson"]))

    sides = f"""before {{ correctionRate {SHARE} }} after {{ correctionRate {SHARE} }}
    change(of: CORRECTION) {{ difference }}"""
    found = evaluate(
        world,
        f"""trend {{ {sides} }} around(knowledge: "{lesson}") {{ {sides} }}
        hidden: around(knowledge: "{hidden}") {{ at }}""",
    )

    def comparison(before, after, difference):
        return {
            "before": {"correctionRate": share(*before)},
            "after": {"correctionRate": share(*after)},
            "change": {"difference": difference},
        }

    assert found == {
        "trend": comparison((2, 2), (1, 2), -0.5),
        "around": comparison((4, 4), (0, 1), -1),
        "hidden": None,
    }


def test_no_runs_give_empty_figures(load_world):
    world = load_world("company")
    assert evaluate(
        world,
        """confirmRate { value low high } groups(by: [STEP]) { step } periods { since }
        correctedFields { field } trend { change(of: CONFIRM) { low } }""",
    ) == {
        "confirmRate": {"value": None, "low": 0, "high": 1},
        "groups": [],
        "periods": [],
        "correctedFields": [],
        "trend": {"change": None},
    }
    with refused("INVALID_INPUT", "days"):
        evaluate(world, "trend(days: 0) { at }")
