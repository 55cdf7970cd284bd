"""What a workflow is made of: steps, edges, and the elements around them."""

from enum import StrEnum
from typing import Annotated, Any, ClassVar, Self
from unicodedata import normalize

import orjson
from pydantic import AfterValidator, Field, ValidationInfo, model_validator

from worklore.core.limits import TEXT_BYTES
from worklore.core.values import Input, Label, Note, at_most, json_text
from worklore.workflows import limits
from worklore.workflows.schemas import check_schema

STORED = "stored"
"""The validation context of a definition that was checked when it was saved."""


def _settings(value: dict[str, Any]) -> Any:
    # The copy keeps a caller's later changes out of a frozen value.
    return orjson.loads(json_text(value, limits.SETTINGS_BYTES)) if value else {}


def _schema(value: dict[str, Any], info: ValidationInfo) -> Any:
    text = json_text(value, limits.SCHEMA_BYTES)
    if info.context != STORED:
        check_schema(text)
    return orjson.loads(text)


Key = Label
Settings = Annotated[dict[str, Any], AfterValidator(_settings)]
JsonSchema = Annotated[dict[str, Any], AfterValidator(_schema)]
LongText = Annotated[str, at_most(TEXT_BYTES)]
Port = Annotated[int, Field(ge=0, lt=2**31)]


def plain_name(name: str | None) -> str:
    """A name without what tools vary as they please: line breaks, and how accents are encoded."""
    return " ".join(normalize("NFC", name or "").split())


class StepKind(StrEnum):
    """What does the work of a step."""

    AGENT = "AGENT"
    """A language model, under a task contract."""
    CODE = "CODE"
    """A program or a service."""
    HUMAN = "HUMAN"
    """A person."""
    DECISION = "DECISION"
    """A rule that picks an outcome."""
    SUB_WORKFLOW = "SUB_WORKFLOW"
    """Holds other steps, or calls another workflow."""
    EVENT = "EVENT"
    """Something that starts, interrupts or ends the work."""
    GATEWAY = "GATEWAY"
    """Splits or joins paths."""
    MODEL = "MODEL"
    """A model that is wired into an agent."""
    TOOL = "TOOL"
    """A tool that is wired into an agent."""
    MEMORY = "MEMORY"
    """A memory that is wired into an agent."""
    TASK = "TASK"
    """Work of no stated kind."""


class EdgeKind(StrEnum):
    """A flow, a message, or wiring, whose source is something that its target works with."""

    SEQUENCE = "SEQUENCE"
    """The target follows the source."""
    MESSAGE = "MESSAGE"
    """The source sends the target a message. Either may be a pool."""
    MODEL = "MODEL"
    """Wires in a language model."""
    TOOL = "TOOL"
    """Wires in a tool."""
    MEMORY = "MEMORY"
    """Wires in a memory."""
    OUTPUT_PARSER = "OUTPUT_PARSER"
    """Wires in a parser of its output."""
    EMBEDDING = "EMBEDDING"
    """Wires in an embedding model."""
    VECTOR_STORE = "VECTOR_STORE"
    """Wires in a vector store."""
    RETRIEVER = "RETRIEVER"
    """Wires in a retriever."""
    RERANKER = "RERANKER"
    """Wires in a reranker."""
    DOCUMENT = "DOCUMENT"
    """Wires in a document loader."""
    TEXT_SPLITTER = "TEXT_SPLITTER"
    """Wires in a text splitter."""
    RESOURCE = "RESOURCE"
    """Any other wiring."""


class ElementKind(StrEnum):
    """What a part is that is neither step nor edge."""

    PROCESS = "PROCESS"
    """Holds steps that run together."""
    COLLABORATION = "COLLABORATION"
    """Holds pools."""
    POOL = "POOL"
    """A participant, with the process that it runs."""
    LANE = "LANE"
    """A role that steps are assigned to."""
    NOTE = "NOTE"
    """A remark on the canvas."""
    DATA = "DATA"
    """A data object or store."""
    ASSOCIATION = "ASSOCIATION"
    """A line that is no flow, such as to a note."""
    LOOSE_FLOW = "LOOSE_FLOW"
    """A flow with an end that is not connected."""
    OTHER = "OTHER"
    """Anything else in the file, such as a message definition."""


class TaskContract(Input):
    """What an agent step is given, is to do, and must return."""

    task: LongText | None = None
    input_schema: JsonSchema | None = None
    output_schema: JsonSchema | None = None
    model: Label | None = None
    settings: Settings = Field(default_factory=dict)


class Part(Input):
    """`key` is a part's identity across versions, and no two parts of a workflow share one."""

    REFERENCES: ClassVar[tuple[str, ...]]
    """The fields that hold another part's key."""

    key: Key
    file_id: Key | None = None
    """Its id in the latest imported file, where that is no longer its key."""
    settings: Settings = Field(default_factory=dict)

    @property
    def id_in_file(self) -> str:
        return self.file_id or self.key

    def references(self) -> dict[str, str]:
        return {field: key for field in self.REFERENCES if (key := getattr(self, field))}


class Step(Part):
    REFERENCES = ("container", "attached_to", "lane", "process")

    kind: StepKind
    name: Note | None = None
    type: Label | None = None
    """What its own tool calls it, such as `bpmn:userTask` or `n8n-nodes-base.set`."""
    container: Key | None = None
    attached_to: Key | None = None
    """For a boundary event, the step that it watches."""
    lane: Key | None = None
    process: Key | None = None
    calls: Note | None = None
    contract: TaskContract | None = None

    @model_validator(mode="after")
    def _only_agents_have_contracts(self) -> Self:
        if self.contract and self.kind is not StepKind.AGENT:
            raise ValueError("has a task contract; make its kind AGENT or remove the contract")
        return self


class Edge(Part):
    """Joins two steps. A message may also start or end at an element, such as a pool."""

    REFERENCES = ("source", "target")

    source: Key
    target: Key
    kind: EdgeKind = EdgeKind.SEQUENCE
    label: Note | None = None
    condition: LongText | None = None
    is_default: bool = False
    source_port: Port = 0
    target_port: Port = 0


class Element(Part):
    """What is neither step nor edge: a process, pool, lane, note, data store, message..."""

    REFERENCES = ("parent", "process", "source", "target")

    kind: ElementKind
    name: Note | None = None
    type: Label | None = None
    parent: Key | None = None
    process: Key | None = None
    """For a pool, the process that runs in it."""
    source: Key | None = None
    target: Key | None = None
    """For an association, its two ends."""


AnyPart = Step | Edge | Element
