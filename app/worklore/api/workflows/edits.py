"""The edits that a canvas sends."""

from strawberry.scalars import JSON

from worklore.api.base import given
from worklore.api.workflows.drawing import PlacementInput
from worklore.workflows import EdgeKind, ElementKind, StepKind


@given
class PartInput:
    key: str
    """Its identity. No two parts of a workflow share one."""
    settings: JSON | None
    """An object of your own configuration, which is compared and merged field by field."""


@given
class TaskContractInput:
    """What an agent step is given, is to do, and must return."""

    task: str | None
    """Its instructions."""
    input_schema: JSON | None
    """A JSON Schema, which is checked when saved."""
    output_schema: JSON | None
    """A JSON Schema, which is checked when saved."""
    model: str | None
    """The model that it runs on."""
    settings: JSON | None
    """An object of the model's settings."""


@given
class StepInput(PartInput):
    """The whole of a step."""

    kind: StepKind
    """What does its work."""
    name: str | None
    """Its name for people."""
    type: str | None
    """What its own tool calls it."""
    container: str | None
    """The key of the SUB_WORKFLOW step that it lies in."""
    attached_to: str | None
    """For a boundary event, the key of the step that it watches."""
    lane: str | None
    """The key of its lane."""
    process: str | None
    """The key of its process."""
    calls: str | None
    """The id of the workflow that it calls, or a BPMN process id or an n8n workflow id."""
    contract: TaskContractInput | None
    """Only for an AGENT step."""


@given
class StepEdgeInput(PartInput):
    """The whole of an edge."""

    source: str
    """The key of the step that it leaves."""
    target: str
    """The key of the step that it reaches."""
    kind: EdgeKind = EdgeKind.SEQUENCE
    """What it means."""
    label: str | None
    """Its name for people."""
    condition: str | None
    """When it is taken."""
    is_default: bool = False
    """Whether it is taken when no condition holds."""
    source_port: int = 0
    """Which of the source's outputs it leaves."""
    target_port: int = 0
    """Which of the target's inputs it reaches."""


@given
class WorkflowElementInput(PartInput):
    """The whole of a lane, pool, note or the like."""

    kind: ElementKind
    """What it is."""
    name: str | None
    """Its name for people."""
    type: str | None
    """What its own tool calls it."""
    parent: str | None
    """The key of what it lies in."""
    process: str | None
    """For a pool, the key of the process that runs in it."""
    source: str | None
    """For an association, the key of one end."""
    target: str | None
    """For an association, the key of the other end."""


@given
class WorkflowEdit:
    """Exactly one of these. A part is added, or replaces the whole of the one with its key."""

    step: StepInput | None
    """Put this step in."""
    edge: StepEdgeInput | None
    """Put this edge in."""
    element: WorkflowElementInput | None
    """Put this element in."""
    remove: str | None
    """Take out the part with this key, with its edges and whatever lies in it."""
    place: PlacementInput | None
    """Move a part, which is never a change and never a conflict."""
