import pytest

from worklore.readers import spool

STORY = {
    "scopes": ["acme/finance/ap/payables", "acme/legal", "globex/payables"],
    "users": {
        "ana": {"acme/finance": "WRITER"},
        "rea": {"acme/finance": "READER"},
        "gus": {"globex": "WRITER"},
    },
    "agents": {"bot": {"home": "acme/finance/ap/payables", "actsForUsers": True}},
}


@pytest.fixture
def world(load_world):
    return load_world(STORY)


@pytest.fixture
def small_parts(monkeypatch):
    monkeypatch.setattr(spool, "PART_PIECES", 5)


@pytest.fixture
def embedded(server, monkeypatch):
    """The texts that the server embeds from now on."""
    embedder, seen = server.services.embedder, []
    embed = embedder.embed
    monkeypatch.setattr(embedder, "embed", lambda texts: seen.extend(texts) or embed(texts))
    return seen
