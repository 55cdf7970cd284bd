import pytest

from tests.workflows.studio import Studio


@pytest.fixture
def studio(load_world):
    return Studio(load_world("company"))
