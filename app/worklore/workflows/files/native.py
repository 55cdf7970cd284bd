"""Our own JSON: a definition, with a mark that names the format."""

from typing import Any

import orjson

from worklore.core.errors import InvalidInput
from worklore.workflows import limits
from worklore.workflows.definition import Definition

FORMAT = "worklore.workflow/1"


def recognises(document: dict[str, Any]) -> bool:
    return str(document.get("format")).startswith("worklore.")


def read(document: dict[str, Any]) -> Definition:
    if document["format"] != FORMAT:
        raise InvalidInput(f"This server reads {FORMAT!r}. Export in that format.", field="format")
    return Definition.checked({name: value for name, value in document.items() if name != "format"})


def write(definition: Definition) -> str:
    document = {"format": FORMAT} | definition.model_dump(mode="json", exclude_defaults=True)
    indented = orjson.dumps(document, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)
    # Indentation must not make a file too large to import again.
    return (indented if len(indented) <= limits.FILE_BYTES else orjson.dumps(document)).decode()
