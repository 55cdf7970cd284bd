import pytest

from tests.upkeep.story import Story


@pytest.fixture
def story(load_world):
    told = Story(load_world("company"))
    yield told
    told.close()
