import re
from pathlib import Path

from tests.runs.stories import PAYABLES

PAGE = Path(__file__).parents[2] / "docs" / "runs.md"


def test_the_examples_run(load_world):
    text = PAGE.read_text(encoding="utf-8")
    recording, reviewing, finding, evaluating = re.findall(r"```graphql\n(.*?)```", text, re.S)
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
