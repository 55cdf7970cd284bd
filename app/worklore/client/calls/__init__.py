"""The client's methods, by feature. To add some, write a module and name its class here."""

from worklore.client.calls.actors import ActorCalls
from worklore.client.calls.audit import AuditCalls
from worklore.client.calls.exports import ExportCalls
from worklore.client.calls.history import HistoryCalls
from worklore.client.calls.ingest import IngestCalls
from worklore.client.calls.invocations import InvocationCalls
from worklore.client.calls.keys import KeyCalls
from worklore.client.calls.knowledge import KnowledgeCalls
from worklore.client.calls.lineage import LineageCalls
from worklore.client.calls.policy import PolicyCalls
from worklore.client.calls.privacy import PrivacyCalls
from worklore.client.calls.proposals import ProposalCalls
from worklore.client.calls.raw import RawCalls
from worklore.client.calls.recall import RecallCalls
from worklore.client.calls.runs import RunCalls
from worklore.client.calls.scopes import ScopeCalls
from worklore.client.calls.sign_on import SignOnCalls
from worklore.client.calls.upkeep import UpkeepCalls
from worklore.client.calls.workflows import WorkflowCalls


class Calls(
    ActorCalls,
    AuditCalls,
    ExportCalls,
    HistoryCalls,
    IngestCalls,
    InvocationCalls,
    KeyCalls,
    KnowledgeCalls,
    LineageCalls,
    PolicyCalls,
    PrivacyCalls,
    ProposalCalls,
    RawCalls,
    RecallCalls,
    RunCalls,
    ScopeCalls,
    SignOnCalls,
    UpkeepCalls,
    WorkflowCalls,
):
    pass
