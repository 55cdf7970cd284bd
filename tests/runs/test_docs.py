from tests.runs.stories import PAYABLES
from tests.support.manual import examples


def test_the_examples_run(load_world):
    recording, reviewing, finding, evaluating = examples("docs/runs.md", "graphql")
    world = load_world("company")
    rule = world.remember("rule", scope="acme", kind="GUIDELINE")
    scope, reviewer = world.path(PAYABLES), world.api("rev")

    used = world.view("bot", "used")["used"]
    run = world.api("bot").query(recording, scope=scope, used=used, guideline=rule)
    id = run["runRecord"]["run"]["id"]
    assert [run["id"] for run in reviewer.query(finding, scope=scope)["runs"]["nodes"]] == [id]

    review = reviewer.query(reviewing, run=id)["runReview"]["review"]
    assert review == {"correctedFields": ["date"], "run": {"verdict": "CORRECTED"}}

    found = reviewer.query(evaluating, agent="bot", learning=rule)["agentEvaluation"]
    assert found["correctedFields"] == [{"field": "date", "runs": 1}]
    assert found["around"]["after"] == {"correctionRate": {"value": 1, "sampleSize": 1}}
