"""DLP over a workflow. It redacts, so that an import is kept."""

from typing import TypeVar

import orjson

from worklore.core.values import Value
from worklore.policy import dlp
from worklore.workflows.definition import GROUPS, Definition
from worklore.workflows.rewrite import map_text

V = TypeVar("V", bound=Value)


def redacted(definition: Definition, rules: dlp.Rules) -> Definition:
    stored = orjson.loads(definition.stored())
    stored["layout"] = stored.get("layout", {}).get("namespaces")  # the rest is coordinates
    if not dlp.scan_json(stored, rules).findings:
        return definition
    groups = {
        group: tuple(_settled(part, rules) for part in getattr(definition, group))
        for group in GROUPS.values()
    }
    settled = _settled(definition, rules).model_copy(update=groups)
    return map_text(settled, lambda text: dlp.scan(text, rules).redacted)


def _settled(part: V, rules: dlp.Rules) -> V:
    """Settings are read as JSON, because only its key may say that a value is a password."""
    changes: dict[str, object] = {}
    for name, value in part:
        if name == "settings":
            changes[name] = dlp.scan_json(value, rules).redacted
        elif name == "contract" and value:
            changes[name] = _settled(value, rules)
    return part.model_copy(update=changes)
