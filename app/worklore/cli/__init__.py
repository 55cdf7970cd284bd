"""The `worklore` command. Server code is imported only by the commands that run it.

Each module of `commands` registers its own commands, so a new one needs no other change.
"""

from importlib import import_module
from pkgutil import iter_modules

from worklore.cli import commands, serving
from worklore.cli.registry import Panel, app

for _module in iter_modules(commands.__path__):
    import_module(f"{commands.__name__}.{_module.name}")
for _command in (serving.serve, serving.demo, serving.schema):
    app.command(rich_help_panel=Panel.SERVER)(_command)


def main() -> None:
    app(prog_name="worklore")
