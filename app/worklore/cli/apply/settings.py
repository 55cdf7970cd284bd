"""Policy settings, from the file's text to their types, and as a scope has them now."""

from collections.abc import Sequence
from typing import Any, get_args, get_origin, get_type_hints, is_typeddict

import msgspec

from worklore.client import InvalidInput, Worklore
from worklore.client.calls.policy import Changes
from worklore.client.operations import camel

_SWITCHES = {"yes": True, "on": True, "no": False, "off": False}
_OWN = """query($scope: String!) {
  policy(scope: $scope) { history(first: 1) { nodes { settings } } } }"""


def typed_settings(name: str, value: Any) -> dict[str, Any]:
    """As the server stores it, so that the two compare."""
    typed: dict[str, Any] = _typed({name: value}, Changes, name)
    if "dlpPatterns" in typed:
        typed["dlpPatterns"] = [{"action": "BLOCK"} | one for one in typed["dlpPatterns"]]
    return typed


def _typed(value: Any, hint: Any, name: str) -> Any:
    if is_typeddict(hint) and isinstance(value, dict):
        hints = {camel(field): part for field, part in get_type_hints(hint).items()}
        given = {camel(field): part for field, part in value.items()}
        if unknown := given.keys() - hints.keys():
            raise InvalidInput(f"{min(unknown)} is none of {', '.join(hints)}.")
        if missing := hint.__required_keys__ - given.keys():
            raise InvalidInput(f"Give each of {name} a {min(missing)}.")
        return {field: _typed(part, hints[field], field) for field, part in given.items()}
    if get_origin(hint) is Sequence and isinstance(value, list | str):
        parts = [value] if isinstance(value, str) else value
        return [_typed(part, get_args(hint)[0], name) for part in parts]
    if isinstance(value, str) and hint is not str:
        value = _SWITCHES.get(value.lower(), value) if hint is bool else value.upper()
    try:
        return msgspec.convert(value, hint, strict=False)
    except msgspec.ValidationError as error:
        raise InvalidInput(f"{name}: {error}.") from None


def own_settings(lore: Worklore, scope: str) -> dict[str, Any]:
    """Not those in force: one that is only inherited would follow a change above."""
    versions = lore.graphql(_OWN, {"scope": scope})["policy"]["history"]["nodes"]
    return dict(versions[0]["settings"]) if versions else {}
