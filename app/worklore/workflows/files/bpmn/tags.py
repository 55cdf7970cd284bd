"""Choose the BPMN element for each part, including those that did not come from BPMN."""

from worklore.workflows.definition import Definition
from worklore.workflows.files.bpmn.vocabulary import CONTAINERS, ELEMENT_KINDS, STEP_KINDS
from worklore.workflows.parts import EdgeKind, Element, ElementKind, Step, StepKind

_STEP_TAGS = {
    StepKind.HUMAN: "userTask",
    StepKind.DECISION: "businessRuleTask",
    StepKind.TASK: "task",
}


def is_native(part: Step | Element, tag: str) -> bool:
    """Whether the part was this element in a BPMN file, so that its settings are XML."""
    return part.type == f"bpmn:{tag}"


def step_tags(definition: Definition) -> dict[str, str]:
    flows = [edge for edge in definition.edges if edge.kind is EdgeKind.SEQUENCE]
    entered, left = {edge.target for edge in flows}, {edge.source for edge in flows}
    holders = {step.container for step in definition.steps}
    holders |= {element.parent for element in definition.elements}

    def tag(step: Step) -> str:
        own = (step.type or "").removeprefix("bpmn:")
        if step.key in holders:
            return own if own in CONTAINERS else "subProcess"
        if STEP_KINDS.get(own) is step.kind:
            return own
        match step.kind:
            case StepKind.SUB_WORKFLOW:
                return "callActivity" if step.calls else "subProcess"
            case StepKind.EVENT if step.attached_to:
                return "boundaryEvent"
            case StepKind.EVENT if step.key not in entered:
                return "startEvent"
            case StepKind.EVENT:
                return "intermediateThrowEvent" if step.key in left else "endEvent"
            case StepKind.GATEWAY:
                return "exclusiveGateway"
        return _STEP_TAGS.get(step.kind, "serviceTask")

    return {step.key: tag(step) for step in definition.steps}


def element_tag(element: Element) -> str | None:
    """None for what BPMN cannot show, such as the loose end of an n8n connection."""
    own = (element.type or "").removeprefix("bpmn:")
    if ELEMENT_KINDS.get(own) is element.kind:
        return own
    if element.kind in (ElementKind.LOOSE_FLOW, ElementKind.OTHER):
        return None
    return next(tag for tag, kind in ELEMENT_KINDS.items() if kind is element.kind)
