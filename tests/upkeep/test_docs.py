from tests.support.manual import examples
from tests.upkeep.story import PAYABLES


def test_the_examples_run(story):
    queue, confirm, consolidate, compact = examples("docs/upkeep.md", "graphql")
    scope, reviewer = story.path(PAYABLES), story.api("rev")
    for text in ("Initech pays late.", "Initech pays late!"):
        item = story.remember(text, thread="initech")

    done = reviewer.query(consolidate, scope=scope)["consolidate"]
    assert done == {"retiredCount": 0, "suggestedCount": 1}
    (entry,) = reviewer.query(queue, scope=scope)["reviewQueue"]["nodes"]
    assert entry["knowledge"]["id"] == item
    assert reviewer.query(confirm, item=item)["confirm"]["items"][0]["confirmedAt"]
    proposal = reviewer.query(compact, scope=scope)["compactionPropose"]["proposal"]
    assert (proposal["text"], len(proposal["citations"][0]["sources"])) == ("Initech pays late.", 2)
