"""What the file may say. All that can be checked without the server is checked here."""

from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import AfterValidator, BeforeValidator, Field, TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from worklore.cli.apply.document import Document, Where
from worklore.client.calls.actors import AnyLevel, Role, WriteScope
from worklore.client.calls.knowledge import Audience
from worklore.client.calls.scopes import Level
from worklore.core import limits
from worklore.core.values import Handle, Input, Label, Metadata, Note, Slug, Text

_SLUGS = TypeAdapter(Annotated[list[Slug], Field(max_length=limits.SCOPE_DEPTH)])

_UPPER = BeforeValidator(lambda value: value.upper() if isinstance(value, str) else value)
_OR_ONE = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
_OR_EMPTY = BeforeValidator(lambda value: {} if value is None else value)

ScopePath = Annotated[str, AfterValidator(lambda p: "/".join(_SLUGS.validate_python(p.split("/"))))]


class Scope(Input):
    level: Annotated[Level, _UPPER] | None = None
    name: Label | None = None
    description: Text | None = None
    default_model: Label | None = None


class User(Input):
    name: Label | None = None
    roles: dict[ScopePath, Annotated[list[Annotated[Role, _UPPER]], _OR_ONE]] = Field({})


class Agent(User):
    home: ScopePath
    write_scopes: Annotated[list[Annotated[WriteScope, _UPPER]], _OR_ONE] | None = None
    default_write_scope: Annotated[WriteScope, _UPPER] | None = None
    acts_for_users: bool | None = None
    definition: Text | None = None
    model: Label | None = None
    recall_budget: Annotated[int, Field(ge=0, le=limits.RECALL_BUDGET)] | None = None
    inherited_levels: Annotated[list[Annotated[AnyLevel, _UPPER]], _OR_ONE] | None = None


class Item(Input):
    scope: ScopePath
    text: Text
    kind: Annotated[Literal["MEMORY", "SKILL", "GUIDELINE"], _UPPER] = "MEMORY"
    about: Annotated[Audience, _UPPER] | None = None
    actor: Handle | None = None
    key: Label | None = None
    tags: Annotated[list[Label], Field(max_length=limits.TAGS), _OR_ONE] | None = None
    pinned: bool | None = None
    confidence: Annotated[float, Field(ge=0, le=1)] | None = None
    source: Note | None = None
    metadata: Metadata | None = None


class Contents(Input):
    scopes: dict[ScopePath, Annotated[Scope, _OR_EMPTY]] = Field({})
    users: dict[Handle, Annotated[User, _OR_EMPTY]] = Field({})
    agents: dict[Handle, Agent] = Field({})
    policy: dict[ScopePath, Annotated[dict[str, Any], _OR_EMPTY]] = Field({})
    knowledge: list[Item] = Field([])


class Manifest(NamedTuple):
    contents: Contents
    document: Document


def read_manifest(path: Path) -> Manifest:
    document = Document(path)
    try:
        return Manifest(Contents.model_validate(document.value), document)
    except ValidationError as invalid:
        raise document.refusal([_problem(error) for error in invalid.errors()]) from None


def _problem(error: ErrorDetails) -> tuple[Where, str]:
    where = tuple(step for step in error["loc"] if step != "[key]")
    name = next((step for step in reversed(where) if isinstance(step, str)), "the file")
    match error["type"]:
        case "missing":
            return where, f"Give this a {name}."
        case "extra_forbidden":
            return where, f"{name} is no field here. Check its spelling and its indentation."
        case "model_type" | "dict_type":
            return where, f"Write {name} as `name: value` pairs."
        case "string_type" if error["input"] is None:
            return where, f"{name} is empty. Give it a value."
        case "string_type":
            return where, f"{name} must be text. Put it in quotes."
    return where, f"{name}: {error['msg'].removeprefix('Value error, ')}."
