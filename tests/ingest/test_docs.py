"""Runs the examples of docs/ingest.md: as the admin, or as the agent where one is called for."""

import json
import re
import shlex
from fnmatch import fnmatchcase
from pathlib import Path
from types import SimpleNamespace

from typer.testing import CliRunner

from tests.ingest.files import read
from tests.support.manual import blocks
from worklore.cli import app

BLOCKS = blocks("docs/ingest.md")


def worklore(line, key):
    result = CliRunner().invoke(app, shlex.split(line)[1:], env={"WORKLORE_KEY": key})
    assert result.exit_code == 0, result.output
    return result.stdout.strip()


def test_the_examples_run(server, operator, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WORKLORE_URL", server.url)
    Path("operator.key").write_text(operator.secret)
    slug = f"acme-{server.url.rpartition(':')[2]}"
    (founding,) = [code for _, language, code in BLOCKS if language == "sh"]
    founding = re.search(r"\$\((.*)\)", founding)[1].replace("PATH/TO/", "")
    admin = agent = worklore(founding.replace("acme", slug), None)
    monkeypatch.setenv("WORKLORE_KEY", admin)

    for name, language, code in BLOCKS:
        code = code.replace("acme", slug)
        if name:
            Path(name).write_text(code, encoding="utf-8")
        elif language == "console":
            key = admin
            for line, expected in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", code, re.M):
                if line.startswith("export"):
                    key = agent = worklore(re.search(r"\$\((.*)\)", line)[1], key)
                else:
                    printed = worklore(line, agent if "--user" in line else key)
                    assert fnmatchcase(printed, expected.strip().replace("...", "*"))
                    assert "nuts" not in printed
        elif language == "graphql":
            assert type(operator)(server.url, admin).query(code)["ingest"]["created"] == 1
        elif "get_all" in code:
            memory = SimpleNamespace(
                get_all=lambda filters, top_k: {"results": [{"memory": "Cycles", **filters}]}
            )
            exec(code, {"json": json, "memory": memory, "user_ids": ["al", "bo"]})
            owners = [piece["owner"] for piece in read("a.json", Path("mem0.json").read_text())]
            assert owners == [{"user": "al"}, {"user": "bo"}]
        elif language == "python":
            exec(code, {})
