import re

from tests.support.manual import examples
from tests.workflows.studio import PAYABLES


def ids_in(answer):
    for name, value in answer.items():
        if isinstance(value, dict):
            yield from ids_in(value)
        elif isinstance(value, str) and re.fullmatch(r"\w+_[0-9a-f]{32}", value):
            yield name, value


def test_the_examples_run_in_order(studio):
    variables, answers = {"scope": studio.world.path(PAYABLES)}, []
    for example in examples("docs/workflows.md", "graphql"):
        answers.append(studio.world.api("ana").query(example, **variables))
        variables |= ids_in(answers[-1])

    forked, pulled, changed, _, remembered, recalled = answers[3:]
    assert forked["workflowFork"]["workflow"]["divergence"]["behind"] == 1
    assert pulled["workflowMerge"]["workflow"]["divergence"]["behind"] == 0
    assert changed["workflow"]["head"]["diff"]["added"] == [{"key": "pay"}]
    assert len(remembered["remember"]["items"][0]["impact"]["nodes"]) == 2
    assert "credit note" in recalled["recall"]["prompt"]
