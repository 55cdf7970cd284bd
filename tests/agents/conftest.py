import os

import pytest

from tests.agents.stage import STORY, Stage


@pytest.fixture(autouse=True)
def no_provider(monkeypatch):
    """No test may reach a real provider, or ask for pydantic-ai's latest version."""
    monkeypatch.setenv("PYDANTIC_AI_NO_VERSION_CHECK", "1")
    for name in [name for name in os.environ if name.startswith("OPENAI_")]:
        monkeypatch.delenv(name)


@pytest.fixture
def stage(load_world):
    return Stage(load_world(STORY))
