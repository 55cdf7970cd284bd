"""Policy settings, from the file's text to their types, and as a scope has them now."""

from typing import Any, get_type_hints

import msgspec

from worklore.client import InvalidInput, Worklore
from worklore.client.calls.policy import Changes
from worklore.client.operations import camel

_TYPES = {camel(name): hint for name, hint in get_type_hints(Changes).items()}
_OWN = """query($scope: String!) {
  policy(scope: $scope) { history(first: 1) { nodes { settings } } } }"""


def typed_settings(name: str, value: Any) -> dict[str, Any]:
    if camel(name) not in _TYPES:
        raise InvalidInput(f"{name} is none of {', '.join(_TYPES)}.")
    value = value.upper() if isinstance(value, str) else value
    try:
        return {camel(name): msgspec.convert(value, _TYPES[camel(name)], strict=False)}
    except msgspec.ValidationError as error:
        raise InvalidInput(f"{name}: {error}.") from None


def own_settings(lore: Worklore, scope: str) -> dict[str, Any]:
    """Not those in force: one that is only inherited would follow a change above."""
    versions = lore.graphql(_OWN, {"scope": scope})["policy"]["history"]["nodes"]
    return dict(versions[0]["settings"]) if versions else {}
