"""What other features leave behind arrives with an import, and still works there."""

import secrets

from tests.support.api import Api
from tests.transfer.story import as_, export, privacy_jobs, restore
from worklore import Worklore


def test_an_import_keeps_summaries_and_takes_only_the_erased_version(
    operator, server, graph, quiet
):
    slug = f"folding-{secrets.token_hex(4)}"
    admin = Worklore(server.url, operator.call("organizationCreate", "secret", slug=slug)["secret"])
    admin.create_user("ana")
    admin.grant_role("ana", "WRITER", slug)
    ana = as_(admin, "ana")
    admin.remember("Pay in 30 days.", scope=slug, key="terms")
    own = ana.remember("Secret terms.", scope=slug, actor="ana", key="terms")
    admin.decide(ana.propose_promotion(own.id, slug, about="ALL").id, approve=True)
    notes = [ana.remember(f"Note {n} is short.", scope=slug).id for n in range(3)]
    proposer = Api(server.url, admin.create_key("ana").secret)
    folding = proposer.call("compactionPropose", "proposal { id }", items=notes)["proposal"]
    admin.decide(folding["id"], approve=True)
    old = export(graph, slug)
    admin.delete_user("ana")
    privacy_jobs(graph)

    done = restore(server, old, there := f"{slug}-copy")
    privacy_jobs(graph)

    assert b"Secret terms" not in export(graph, there)
    other = Worklore(server.url, done.secret)
    terms, summary = sorted(other.knowledge(there), key=lambda item: item.key is None)
    assert (terms.text, terms.version) == ("Pay in 30 days.", 3)
    undone = Api(server.url, done.secret).call(
        "compactionUndo", "restored { id }", summary=summary.id
    )
    assert len(undone["restored"]) == 3
