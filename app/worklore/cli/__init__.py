"""The `worklore` command. Server code is imported only by the commands that run it.

Each module of `commands` registers its own commands, so a new one needs no other change.
"""

import io
import sys
from importlib import import_module
from pkgutil import iter_modules

from worklore.cli import commands, serving
from worklore.cli.registry import Panel, app

for _module in iter_modules(commands.__path__):
    import_module(f"{commands.__name__}.{_module.name}")
for _command in (serving.serve, serving.demo, serving.schema):
    app.command(rich_help_panel=Panel.SERVER)(_command)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would write a pipe or a file in a code page that lacks most characters.
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    app(prog_name="worklore")
