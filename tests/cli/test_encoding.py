import subprocess

from tests.support.processes import command, environment


def test_a_pipe_gets_utf_8_whatever_the_code_page(load_world):
    world = load_world({"scopes": ["acme/payables"]})
    admin = world.api("acme")
    id = admin.remember(scope=world.path("acme"), text="請求書は二段階で承認する。")["id"]
    query = f'{{ node(id: "{id}") {{ ... on Knowledge {{ text }} }} }}'
    windows = environment(url=admin.url, key=admin.secret) | {"PYTHONIOENCODING": "cp1252"}

    printed = subprocess.check_output(command("graphql", query), env=windows)

    assert "請求書" in printed.decode()
