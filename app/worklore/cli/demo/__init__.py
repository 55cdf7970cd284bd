"""The demo: an invented company, loaded and shown through the public API alone."""

import json
import shlex
from pathlib import Path

from rich.console import Console

from worklore.cli.demo import activity, company, learning, workflow
from worklore.cli.demo.cast import Cast
from worklore.core.errors import StartupError

_KEYS = "demo-keys.json"


def require_demo_folder(folder: Path) -> None:
    if folder.is_dir() and any(folder.iterdir()) and not (folder / _KEYS).exists():
        raise StartupError(f"{folder} holds something other than the demo. Name an empty folder.")


def tell(url: str, operator_key_file: Path) -> None:
    """Load the story, unless this folder has it already, and show it."""
    keys_file = operator_key_file.with_name(_KEYS)
    console = Console(highlight=False)
    with Cast(url, {"operator": operator_key_file.read_text(encoding="utf-8").strip()}) as cast:
        if keys_file.exists():
            cast.keys |= json.loads(keys_file.read_text(encoding="utf-8"))
        else:
            company.load(cast)
            workflow.load(cast)
            learning.load(cast)
            activity.load(cast)
            keys_file.touch(0o600)
            keys_file.write_text(json.dumps(cast.keys, indent=2), encoding="utf-8")
        company.show(cast, console)
        workflow.show(cast, console)
        learning.show(cast, console)

    key = cast.keys["acme"]
    query = (
        f'{{ recall(input: {{scope: "{company.PAYABLES}", query: "review stages"}}) {{ prompt }} }}'
    )
    curl = ["curl", "-s", f"{url}/graphql", "-H", f"Authorization: Bearer {key}"]
    curl += ["-H", "Content-Type: application/json", "-d", json.dumps({"query": query})]
    print(f"\nAcme's admin key: {key}\n\n{shlex.join(curl)}\n")
    print(f"To explore it, open {url}/ and paste that key.")
    print(f"Worklore is serving {url}/graphql until Ctrl-C.", flush=True)
