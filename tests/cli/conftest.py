import json
import shlex

import pytest
from typer.testing import CliRunner

from worklore.cli import app


class Shell:
    """Runs `worklore` as a world's caller. `acme` in a command stands for its real path."""

    def __init__(self, world):
        self.world = world

    def __call__(self, line, by="acme", status=0, input=None):
        api = self.world.api(by)
        env = {"WORKLORE_URL": api.url, "WORKLORE_KEY": api.secret, "WORKLORE_USER": api.user}
        arguments = shlex.split(self.real(line))
        result = CliRunner().invoke(app, arguments, input, env, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return self.world.plain(result.stderr if status else result.stdout)

    def json(self, line, **options):
        return json.loads(self(f"{line} --json", **options))

    def real(self, text):
        return text.replace("acme", self.world.path("acme"))


@pytest.fixture
def shell(load_world):
    return lambda story: Shell(load_world(story))
