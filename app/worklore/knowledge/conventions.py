"""What `metadata` means on a skill and on a guideline. Any other key is the writer's own."""

from typing import Annotated, Any

import orjson
from pydantic import AfterValidator, ConfigDict, Field

from worklore.core.errors import WorkloreError, within
from worklore.core.values import Input, Label, Note, Value, parse
from worklore.knowledge.models import Draft, KnowledgeKind
from worklore.policy.dlp.custom import checked
from worklore.workflows.parts import JsonSchema

Patterns = Annotated[tuple[Annotated[Label, AfterValidator(checked)], ...], Field(max_length=32)]
Tools = Annotated[tuple[Label, ...], Field(max_length=100)]


class Method(Value):
    steps: Annotated[tuple[Note, ...], Field(max_length=100)] = ()
    tools: Tools = ()


class _Check(Input):
    """A test of an agent's output, which its judge runs."""

    model_config = ConfigDict(validate_by_name=False)  # a judge knows one spelling

    field: Label | None = None
    require: Patterns = ()
    forbid: Patterns = ()
    json_schema: JsonSchema | None = None
    tools: Tools = ()


class _Checked(Value):
    check: _Check | None = None


def _metadata(draft: Draft) -> dict[str, Any]:
    metadata = orjson.loads(draft.metadata or "null")
    return metadata if isinstance(metadata, dict) else {}


def require_valid(draft: Draft) -> None:
    """A misspelt check would otherwise pass everything."""
    with within("metadata"):
        if draft.kind is KnowledgeKind.SKILL:
            parse(Method, _metadata(draft))
        elif draft.kind is KnowledgeKind.GUIDELINE:
            parse(_Checked, _metadata(draft))


def method_of(skill: Draft) -> Method:
    try:
        return parse(Method, _metadata(skill))
    except WorkloreError:  # written before these keys had a meaning
        return Method()
