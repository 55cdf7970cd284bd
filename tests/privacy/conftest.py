from tests.gate.conftest import story  # noqa: F401
