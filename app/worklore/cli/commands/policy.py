"""Policy."""

import json
from typing import Annotated, Any

import msgspec
import typer

from worklore.cli.inputs import ScopePath
from worklore.cli.registry import Panel, command, group
from worklore.cli.session import Session
from worklore.client import InvalidInput
from worklore.client.calls.policy import Policy

policies = group("policy", "Show and set the policy at a scope.", Panel.ORGANIZATION)


@command(policies)
def show(cli: Session, scope: ScopePath) -> None:
    """Show what is in force at a scope, and where each setting comes from."""
    _show(cli, cli.lore.policy(scope))


@command(policies, "set")
def set_policy(
    cli: Session,
    scope: ScopePath,
    settings: Annotated[
        list[str] | None, typer.Argument(metavar="NAME=VALUE...", help="As `show` names them.")
    ] = None,
    inherit: Annotated[list[str] | None, typer.Option(help="A setting to inherit again.")] = None,
    expect_version: Annotated[int | None, typer.Option(help="Fail at any other version.")] = None,
) -> None:
    """Change a scope's own settings. Beneath an organization they can only be tightened."""
    changes: Any = {}
    for name, value in map(_setting, settings or ()):
        setting, dot, part = name.partition(".")
        earlier = changes[setting] if isinstance(changes.get(setting), dict) else {}
        changes[setting] = earlier | {part: value} if dot else value
    changes |= {"inherit": inherit or (), "expected_version": expect_version}
    _show(cli, cli.lore.set_policy(scope, **changes))


def _setting(pair: str) -> tuple[str, Any]:
    name, equals, value = pair.partition("=")
    if not equals or name == "scope":
        raise InvalidInput(f"Write {pair!r} as NAME=VALUE, such as selfApproval=true.")
    try:
        return name, json.loads(value)
    except (ValueError, RecursionError):
        return name, value.upper()


def _show(cli: Session, policy: Policy) -> None:
    if cli.json:
        cli.say(policy, "")
        return
    sources = {source.setting: source.scope for source in policy.sources}
    settings: dict[str, Any] = {}
    for name, value in msgspec.to_builtins(policy.settings).items():
        if isinstance(value, dict):
            settings |= {f"{name}.{part}": one for part, one in value.items()}
        else:
            settings[name] = value
    cli.table(
        list(settings),
        {
            "Setting": lambda name: name,
            "Value": lambda name: json.dumps(settings[name], ensure_ascii=False).strip('"'),
            "Set by": lambda name: (
                sources.get(name) or sources.get(name.partition(".")[0]) or "default"
            ),
        },
    )
