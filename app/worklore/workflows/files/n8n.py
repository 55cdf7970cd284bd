"""Read a workflow as n8n exports it. Credentials, webhook ids and pinned data are left behind."""

from collections import Counter
from collections.abc import Iterator
from hashlib import blake2b
from typing import Any

import orjson
from pydantic import ConfigDict, Field

from worklore.core.errors import InvalidInput, LimitExceeded, within
from worklore.core.values import Label, Note, Value, parse
from worklore.workflows import limits
from worklore.workflows.definition import Definition
from worklore.workflows.layout import Point
from worklore.workflows.parts import AnyPart, Edge, EdgeKind, Element, ElementKind, Step, StepKind
from worklore.workflows.structure import unused_key

ID_SETTING = "workflowId"
"""The setting that keeps the id by which other n8n workflows call this one."""

_PRIVATE = {"credentials", "webhookId", "pinData"}
_APPEARANCE = {"notesInFlow", "color", "width", "height"}

_EDGE_KINDS = {
    "main": EdgeKind.SEQUENCE,
    "ai_languageModel": EdgeKind.MODEL,
    "ai_tool": EdgeKind.TOOL,
    "ai_memory": EdgeKind.MEMORY,
    "ai_outputParser": EdgeKind.OUTPUT_PARSER,
    "ai_embedding": EdgeKind.EMBEDDING,
    "ai_vectorStore": EdgeKind.VECTOR_STORE,
    "ai_retriever": EdgeKind.RETRIEVER,
    "ai_reranker": EdgeKind.RERANKER,
    "ai_document": EdgeKind.DOCUMENT,
    "ai_textSplitter": EdgeKind.TEXT_SPLITTER,
}
_NAMED_KINDS = {
    StepKind.AGENT: "agent agentTool openAi openAiAssistant informationExtractor "
    "sentimentAnalysis textClassifier",
    StepKind.DECISION: "if switch filter",
    StepKind.GATEWAY: "merge splitInBatches",
    StepKind.SUB_WORKFLOW: "executeWorkflow toolWorkflow retrieverWorkflow",
    StepKind.EVENT: "webhook wait start cron interval stopAndError",
    StepKind.HUMAN: "form",
}
_KINDS = {name: kind for kind, names in _NAMED_KINDS.items() for name in names.split()}
_AI_PREFIXES = {
    "lm": StepKind.MODEL,
    "embeddings": StepKind.MODEL,
    "memory": StepKind.MEMORY,
    "tool": StepKind.TOOL,
    "chain": StepKind.AGENT,
}


class _Node(Value):
    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True)

    id: str | None = None
    name: Note
    type: Label
    position: Point | None = None
    parameters: dict[str, Any] | None = None

    @property
    def short_type(self) -> str:
        return self.type.rpartition(".")[2]


class _Connection(Value):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    node: Label
    index: int = 0


class _Workflow(Value):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: str | None = None
    name: str | None = None
    nodes: list[_Node] = Field(max_length=limits.STEPS + limits.ELEMENTS)
    connections: dict[Label, dict[Label, list[list[_Connection] | None]]] | None = None
    """By the source's name, then the type of connection, then the number of the output."""
    settings: dict[str, Any] | None = None


def recognises(document: dict[str, Any]) -> bool:
    return "nodes" in document


def read(document: dict[str, Any]) -> Definition:
    workflow = parse(_Workflow, document)
    if workflow.connections is None and document.get("edges"):
        raise InvalidInput("This has `edges` where n8n has `connections`. Export it from n8n.")
    parts: list[AnyPart] = []
    shapes, steps = {}, []
    taken: dict[str, int] = {}
    ids = Counter(node.id for node in workflow.nodes)
    for index, node in enumerate(workflow.nodes):
        # Old exports have no ids, and pasted nodes can repeat one.
        key = unused_key(node.id if node.id and ids[node.id] == 1 else node.name or "node", taken)
        with within(f"nodes[{index}]"):
            part = _note(key, node) if node.short_type == "stickyNote" else _step(key, node)
        parts.append(part)
        if isinstance(part, Step):
            steps.append(part)
        if node.position:
            shapes[key] = {"x": node.position[0], "y": node.position[1]} | _size(part, node)
    with within("connections"):
        parts += _connections(workflow, steps, taken)
    return Definition.of(
        parts,
        name=workflow.name or None,
        settings=(workflow.settings or {}) | ({ID_SETTING: workflow.id} if workflow.id else {}),
        layout={"shapes": shapes},
    )


def _size(part: AnyPart, node: _Node) -> dict[str, Any]:
    given = node.parameters or {} if isinstance(part, Element) else {}
    return {side: given.get(side) for side in ("width", "height")}


def _note(key: str, node: _Node) -> Element:
    settings = {"text": (node.parameters or {}).get("content", "")}
    fields = {"key": key, "name": node.name, "type": node.type, "settings": settings}
    return parse(Element, fields | {"kind": ElementKind.NOTE})


def _step(key: str, node: _Node) -> Step:
    parameters = _without_inline_secrets(node.parameters or {})
    extra = node.model_extra or {}
    settings = {name: extra[name] for name in extra.keys() - _PRIVATE - _APPEARANCE}
    kind = _kind(node)
    return parse(
        Step,
        {
            "key": key,
            "kind": kind,
            "name": node.name or None,
            "type": node.type,
            "settings": settings | {"parameters": parameters},
            "calls": _text(parameters.get("workflowId")) if kind is StepKind.SUB_WORKFLOW else None,
            "contract": _contract(parameters) if kind is StepKind.AGENT else None,
        },
    )


def _kind(node: _Node) -> StepKind:
    name = node.short_type
    if name in _KINDS:
        return _KINDS[name]
    if name.endswith("Trigger"):
        return StepKind.EVENT
    if name.endswith("Tool"):
        return StepKind.TOOL
    if (node.parameters or {}).get("operation") == "sendAndWait":
        return StepKind.HUMAN
    prefixes = _AI_PREFIXES if "langchain" in node.type else {}
    return next((kind for p, kind in prefixes.items() if name.startswith(p)), StepKind.CODE)


def _contract(parameters: dict[str, Any]) -> dict[str, Any]:
    """A model that is wired in is a step of its own, and is not repeated here."""
    options = parameters.get("options")
    system = options.get("systemMessage") if isinstance(options, dict) else None
    task = "\n\n".join(filter(None, (_text(system), _text(parameters.get("text")))))
    return {"task": task or None, "model": _text(parameters.get("modelId"))}


def _text(parameter: Any) -> str | None:
    """A parameter is a plain value, or a choice from a list with the value inside."""
    value = parameter.get("value") if isinstance(parameter, dict) else parameter
    return str(value).strip() or None if isinstance(value, str | int) else None


def _without_inline_secrets(parameters: dict[str, Any]) -> dict[str, Any]:
    """A node may hold a whole other export as text, with that one's credentials."""
    if not isinstance(inline := parameters.get("workflowJson"), str):
        return parameters
    try:
        inner = orjson.loads(inline.removeprefix("="))
        nodes = [{k: v for k, v in node.items() if k not in _PRIVATE} for node in inner["nodes"]]
        for node in nodes:
            node["parameters"] = _without_inline_secrets(node.get("parameters") or {})
        text = orjson.dumps({"nodes": nodes, "connections": inner.get("connections")}).decode()
    except (ValueError, TypeError, KeyError, AttributeError):
        return parameters  # an expression that yields the workflow when it runs
    return parameters | {"workflowJson": "=" * inline.startswith("=") + text}


def _connections(
    workflow: _Workflow, steps: list[Step], taken: dict[str, int]
) -> Iterator[Edge | Element]:
    by_name = {step.name: step for step in steps}
    repeated = {name for name, count in Counter(s.name for s in steps).items() if count > 1}
    if sum(1 for _ in _each_connection(workflow)) > limits.EDGES:
        raise LimitExceeded(f"There are more than {limits.EDGES:,}. Split the workflow.")
    for name, wire, port, connection in _each_connection(workflow):
        if twice := repeated & {name, connection.node}:
            raise InvalidInput(f"Two nodes are named {twice.pop()!r}. Rename one of them.")
        source, target = by_name.get(name), by_name.get(connection.node)
        ends = (source.key if source else name, target.key if target else connection.node)
        digest = blake2b(ascii((ends, wire, port, connection.index)).encode(), digest_size=8)
        key = unused_key(f"edge_{digest.hexdigest()}", taken)
        if not (source and target):
            # n8n leaves these behind when a node is deleted, and ignores them.
            loose = {"source": name, "target": connection.node, "type": wire}
            yield parse(Element, {"key": key, "kind": ElementKind.LOOSE_FLOW, "settings": loose})
            continue
        branches = ("true", "false") if source.type == "n8n-nodes-base.if" else ()
        yield parse(
            Edge,
            {
                "key": key,
                "source": source.key,
                "target": target.key,
                "kind": _EDGE_KINDS.get(wire, EdgeKind.RESOURCE),
                "label": branches[port] if port < len(branches) else None,
                "source_port": port,
                "target_port": connection.index,
                "settings": {} if wire in _EDGE_KINDS else {"type": wire},
            },
        )


def _each_connection(workflow: _Workflow) -> Iterator[tuple[str, str, int, _Connection]]:
    for name, wires in (workflow.connections or {}).items():
        for wire, outputs in wires.items():
            for port, connections in enumerate(outputs):
                for connection in connections or ():
                    yield name, wire, port, connection
