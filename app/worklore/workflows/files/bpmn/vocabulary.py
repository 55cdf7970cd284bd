"""The names of BPMN 2.0, and what each is to us."""

from worklore.workflows.parts import ElementKind, StepKind

MODEL = "http://www.omg.org/spec/BPMN/20100524/MODEL"
BPMNDI = "http://www.omg.org/spec/BPMN/20100524/DI"
DC = "http://www.omg.org/spec/DD/20100524/DC"
DI = "http://www.omg.org/spec/DD/20100524/DI"
XSI = "http://www.w3.org/2001/XMLSchema-instance"
WORKLORE = "urn:worklore:workflow"

EXTRAS = f"{{{WORKLORE}}}extras"
"""An attribute whose JSON holds what BPMN has no place for, such as a task contract."""

STANDARD_PREFIXES = {"bpmn": MODEL, "bpmndi": BPMNDI, "dc": DC, "di": DI, "xsi": XSI}
PREFIXES = STANDARD_PREFIXES | {
    "xml": "http://www.w3.org/XML/1998/namespace",
    "worklore": WORKLORE,
    "activiti": "http://activiti.org/bpmn",
    "camunda": "http://camunda.org/schema/1.0/bpmn",
    "drools": "http://www.jboss.org/drools",
    "flowable": "http://flowable.org/bpmn",
    "modeler": "http://camunda.org/schema/modeler/1.0",
    "operaton": "http://operaton.org/schema/1.0/bpmn",
    "signavio": "http://www.signavio.com",
    "zeebe": "http://camunda.org/schema/zeebe/1.0",
}
"""Settings use these prefixes whatever the file used, and spell out any other namespace."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_STEPS = {
    StepKind.TASK: "task choreographyTask",
    StepKind.HUMAN: "userTask manualTask",
    StepKind.CODE: "serviceTask scriptTask sendTask receiveTask",
    StepKind.DECISION: "businessRuleTask",
    StepKind.SUB_WORKFLOW: "subProcess transaction adHocSubProcess callActivity "
    "subChoreography callChoreography",
    StepKind.EVENT: "startEvent endEvent intermediateCatchEvent intermediateThrowEvent "
    "boundaryEvent implicitThrowEvent event",
    StepKind.GATEWAY: "exclusiveGateway inclusiveGateway parallelGateway eventBasedGateway "
    "complexGateway",
}
STEP_KINDS = {tag: kind for kind, tags in _STEPS.items() for tag in tags.split()}
CONTAINERS = {"subProcess", "transaction", "adHocSubProcess", "subChoreography"}

_TRIGGERS = "cancel compensate conditional error escalation link message signal terminate timer"
_EVENT_DEFINITIONS = " ".join(f"{trigger}EventDefinition" for trigger in _TRIGGERS.split())
_ELEMENTS = {
    ElementKind.PROCESS: "process choreography",
    ElementKind.COLLABORATION: "collaboration",
    ElementKind.POOL: "participant",
    ElementKind.LANE: "lane",
    ElementKind.NOTE: "textAnnotation group",
    ElementKind.DATA: "dataStoreReference dataObject dataObjectReference dataStore",
    ElementKind.ASSOCIATION: "association",
    ElementKind.LOOSE_FLOW: "sequenceFlow messageFlow",
    ElementKind.OTHER: "message signal error escalation itemDefinition interface resource category "
    "correlationProperty endPoint partnerEntity partnerRole globalTask globalUserTask "
    f"globalManualTask globalScriptTask globalBusinessRuleTask {_EVENT_DEFINITIONS}",
}
ELEMENT_KINDS = {tag: kind for kind, tags in _ELEMENTS.items() for tag in tags.split()}

_FLOW = " ".join(
    [*STEP_KINDS, "sequenceFlow dataObject dataObjectReference dataStoreReference"]
).replace(" ", "|")
_ARTIFACTS = "textAnnotation|group|association"
_ROLES = "resourceRole|performer|humanPerformer|potentialOwner"
_CONVERSATION = """
    conversation|subConversation|callConversation conversationAssociation participantAssociation
    messageFlowAssociation correlationKey choreographyRef conversationLink"""

PARTS_INSIDE = frozenset(f"{_FLOW}|{_ARTIFACTS}|participant|messageFlow".split("|"))
"""The children of a process, collaboration or sub-process that are parts, and not its settings."""


def _ranks(order: str) -> dict[str, int]:
    groups = f"documentation extensionElements {order}".split()
    return {tag: rank for rank, group in enumerate(groups) for tag in group.split("|")}


CHILD_ORDER = {
    "definitions": _ranks(f"import extension {'|'.join(ELEMENT_KINDS)} BPMNDiagram relationship"),
    "process": _ranks(
        f"""supportedInterfaceRef ioSpecification ioBinding auditing monitoring property laneSet
        {_FLOW} {_ARTIFACTS} {_ROLES} correlationSubscription supports"""
    ),
    "choreography": _ranks(f"participant messageFlow {_ARTIFACTS} {_CONVERSATION} {_FLOW}"),
}
USUAL_ORDER = _ranks(
    f"""auditing monitoring categoryValueRef incoming outgoing supportedInterfaceRef ioSpecification
    ioBinding property dataInput dataOutput dataInputAssociation dataOutputAssociation inputSet
    outputSet {_EVENT_DEFINITIONS.replace(" ", "|")} eventDefinitionRef {_ROLES}
    standardLoopCharacteristics|multiInstanceLoopCharacteristics participantRef messageFlowRef
    laneSet {_FLOW} participant messageFlow {_ARTIFACTS} {_CONVERSATION}
    partitionElement flowNodeRef childLaneSet interfaceRef endPointRef participantMultiplicity
    sourceRef targetRef transformation assignment from to source target
    dataInputRefs optionalInputRefs whileExecutingInputRefs outputSetRefs
    dataOutputRefs optionalOutputRefs whileExecutingOutputRefs inputSetRefs
    loopCardinality loopDataInputRef loopDataOutputRef inputDataItem outputDataItem
    complexBehaviorDefinition completionCondition resourceRef resourceParameterBinding
    resourceAssignmentExpression inMessageRef outMessageRef errorRef"""
)
"""The order in which the schema wants children. Any that is not named comes last."""

SETTINGS = frozenset(USUAL_ORDER).difference(
    PARTS_INSIDE, _words("incoming outgoing flowNodeRef laneSet childLaneSet")
) | _words(
    """import extension relationship correlationSubscription supports conditionExpression script
    rendering activationCondition text dataState categoryValue operation resourceParameter condition
    timeDate timeDuration timeCycle operationRef correlationPropertyRetrievalExpression"""
)
"""The children that BPMN gives a part, other than parts."""

EXPRESSIONS = _words(
    """conditionExpression condition timeDate timeDuration timeCycle loopCondition loopCardinality
    completionCondition activationCondition from to"""
)

REFERABLE = _words(
    """dataInput dataOutput inputSet outputSet property dataInputAssociation dataOutputAssociation
    inputDataItem outputDataItem operation categoryValue linkEventDefinition correlationKey
    resourceParameter conversation subConversation callConversation conversationLink"""
)
"""The settings whose id something may refer to. Any other id is noise that tools make up."""

DEFAULTS = {
    "associationDirection": "None",
    "cancelActivity": "true",
    "completionQuantity": "1",
    "eventGatewayType": "Exclusive",
    "expressionLanguage": "http://www.w3.org/1999/XPath",
    "gatewayDirection": "Unspecified",
    "instantiate": "false",
    "isClosed": "false",
    "isCollection": "false",
    "isForCompensation": "false",
    "isInterrupting": "true",
    "isSequential": "false",
    "parallelMultiple": "false",
    "processType": "None",
    "startQuantity": "1",
    "targetNamespace": WORKLORE,
    "testBefore": "false",
    "textFormat": "text/plain",
    "triggeredByEvent": "false",
    "typeLanguage": "http://www.w3.org/2001/XMLSchema",
}
"""Some tools write these out and some do not, which is no change."""

_VISUAL_PARADIGM = "{http://www.visual-paradigm.com/bpmn/vpspecificcontent}"
APPEARANCE = frozenset(
    {
        "signavio:signavioLabel",
        "{http://www.w4.eu/spec/BPMN/20110930/GRAPH}graphStyle",
        "{http://www.itp-commerce.com/BPMN2.0}isCollapsed",
        "{http://www.itp-commerce.com/BPMN2.0}modificationDate",
        "{http://bpmn.sourceforge.net}style",
        "{http://bpmn.sourceforge.net}label",
        f"{_VISUAL_PARADIGM}bounds",
        "DiagramElementExtension",
        "DiagramExtension",
    }
)
"""Vendors' extensions that change when someone merely rearranges the drawing."""


def bpmn(tag: str) -> str:
    return f"{{{MODEL}}}{tag}"


def tag_of(qualified: object) -> str:
    """The local name of a BPMN element, and "" for anything else."""
    namespace, _, tag = str(qualified).partition("}")
    return tag if namespace[1:] == MODEL else ""
