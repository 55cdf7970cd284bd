"""A recipe for each query and mutation. It sets the stage, and says who calls with what.

Whatever takes a scope is given the widest that makes sense, since that is where size shows.
"""

from base64 import b64encode
from collections.abc import Callable
from typing import NamedTuple

from benchmarks.harness import Caller
from benchmarks.operations.stage import DEFINITION, LONG_AGO, Stage, Values


class Call(NamedTuple):
    by: Caller | None
    """By default, the organization's admin."""
    arguments: Values
    """Of the field's `input`, if it takes one."""


def call(by: Caller | None = None, /, **arguments: object) -> Call:
    return Call(by, arguments)


def _notes(s: Stage) -> list[Values]:
    return [{"scope": s.workspace, "text": s.text()}]


_PLAIN = """agentEvaluation agents allowedIssuers approvals auditLog auditVerification changeCursor
compactionCandidates flagged guests inbox invocations jobs recommendations reviewQueue reviews runs
scopes singleSignOn users viewer workflows"""

RECIPES: dict[str, Callable[[Stage], Call]] = {
    **dict.fromkeys(_PLAIN.split(), lambda s: call()),
    "actor": lambda s: call(handle="bot"),
    "agentContext": lambda s: call(s.bot, input=s.text()),
    "agentPermissions": lambda s: call(agent="bot"),
    "erasure": lambda s: call(actor=s.erased()),
    "lineage": lambda s: call(knowledge=s.world.learning, direction="FORWARD", first=600),
    "node": lambda s: call(id=s.world.item),
    "organizations": lambda s: call(s.operator),
    "policy": lambda s: call(scope=s.workspace),
    "recall": lambda s: call(s.bot, query=s.text()),
    "scope": lambda s: call(path=s.root),
    "scopeMovePreview": lambda s: call(scope=s.department, parent=s.scope("DEPARTMENT")),
    "viewChanges": lambda s: call(scope=s.workspace, since=LONG_AGO),
    "workflow": lambda s: call(id=s.world.workflow),
    # The organization
    "organizationCreate": lambda s: call(s.operator, slug=s.name()),
    "organizationDelete": lambda s: call(
        s.operator, organization=(slug := s.organization()), confirm=slug
    ),
    "scopeCreate": lambda s: call(parent=s.root, level="WORKSPACE", slug=s.name()),
    "scopeUpdate": lambda s: call(scope=s.department, name=s.name()),
    "scopeMove": lambda s: call(scope=s.displaced(), parent=s.root),
    "scopeDelete": lambda s: call(scope=s.scope()),
    "policySet": lambda s: call(scope=s.root, settings={"dlp": {"phones": "REDACT"}}),
    "userCreate": lambda s: call(handle=s.name()),
    "userUpdate": lambda s: call(user=s.member(), name=s.name()),
    "userExport": lambda s: call(user="admin"),
    "userDelete": lambda s: call(user=s.member()),
    "optOutSet": lambda s: call(s.writer, optedOut=False),
    "actorDeactivate": lambda s: call(actor=s.member()),
    "actorReactivate": lambda s: call(actor=s.deactivated(s.member())),
    "agentCreate": lambda s: call(handle=s.name(), home=s.workspace),
    "agentUpdate": lambda s: call(agent="bot", name=s.name()),
    "agentDelete": lambda s: call(agent=s.agent()),
    "agentPermissionsSet": lambda s: call(agent=s.agent(), approvalMinutes=5),
    "roleGrant": lambda s: call(actor=s.member(), role="WRITER", scope=s.root),
    "roleUpdate": lambda s: call(actor=s.member(), role="WRITER", scope=s.root),
    "roleRevoke": lambda s: call(actor=s.member(), role="READER", scope=s.root),
    "keyCreate": lambda s: call(actor="bot"),
    "keyUpdate": lambda s: call(id=s.key(), name=s.name()),
    "keyRevoke": lambda s: call(id=s.key()),
    "singleSignOnSet": lambda s: call(issuer=s.issuer.url, audiences=[{"name": s.name()}]),
    "singleSignOnRemove": lambda s: call(s.with_sign_on()),
    "userLink": lambda s: call(s.with_sign_on(), user=s.member(), subject=s.name()),
    "keysForbid": lambda s: call(s.signed_in()),
    "keysPermit": lambda s: call(s.operator, organization=s.keyless()),
    # Knowledge
    "remember": lambda s: call(items=[{"scope": s.root, "text": s.text()}]),
    "revise": lambda s: call(id=s.world.item, text=s.text()),
    "retire": lambda s: call(id=s.item(scope=s.root)),
    "restore": lambda s: call(id=s.retired()),
    "forget": lambda s: call(ids=[s.item(scope=s.root)]),
    "confirm": lambda s: call(ids=[s.item()]),
    "conflictConfirm": lambda s: call(winner=s.item(), loser=s.item(scope=s.root)),
    "flagClear": lambda s: call(id=s.flagged()),
    "sessionEnd": lambda s: call(session=s.session()),
    "ingest": lambda s: call(scope=s.root, source=f"{s.name()}.md", content=s.text()),
    "ingestPart": lambda s: call(
        scope=s.root,
        source=s.name(),
        load=s.name(),
        last=True,
        pieces=[{"position": "1", "text": s.text()}],
    ),
    "consolidate": lambda s: call(scope=s.root),
    "compactionPropose": lambda s: call(s.writer, **s.thread()),
    "compactionUndo": lambda s: call(summary=s.summary()),
    # Runs and the gate
    "runRecord": lambda s: call(s.bot, scope=s.workspace),
    "runRecordBatch": lambda s: call(s.bot, runs=[{"scope": s.workspace}] * 20),
    "runReview": lambda s: call(run=s.run(), verdict="CONFIRMED"),
    "knowledgePropose": lambda s: call(s.writer, items=_notes(s)),
    "learningPropose": lambda s: call(s.bot, **s.learning()),
    "changePropose": lambda s: call(s.writer, knowledge=s.item(), text=s.text()),
    "promotionPropose": lambda s: call(s.writer, knowledge=s.item(), to=s.root),
    "recommendationAccept": lambda s: call(recommendation=s.recommendation()),
    "proposalDecide": lambda s: call(proposal=s.proposal(), approve=True),
    "proposalDecideBatch": lambda s: call(
        decisions=[{"proposal": s.proposal(), "approve": True} for _ in range(2)]
    ),
    "proposalWithdraw": lambda s: call(s.bot, proposal=s.proposal()),
    "invocationStart": lambda s: call(s.bot, input=s.text()),
    "invocationReport": lambda s: call(s.bot, invocation=s.invocation(), turns=1),
    "invocationPause": lambda s: call(s.bot, invocation=s.waiting(), state={}),
    "invocationResume": lambda s: call(s.bot, invocation=s.paused()),
    "invocationFinish": lambda s: call(s.bot, invocation=s.invocation()),
    "invocationCancel": lambda s: call(invocation=s.invocation()),
    "toolAuthorize": lambda s: call(s.bot, **s.call()),
    "approvalDecide": lambda s: call(approval=s.approval(), approve=True),
    # Workflows
    "workflowCreate": lambda s: call(scope=s.workspace, name=s.name(), definition=DEFINITION),
    "workflowImport": lambda s: call(
        scope=s.workspace, name=s.name(), contentBase64=b64encode(s.bpmn().encode()).decode()
    ),
    "workflowCommit": lambda s: call(**s.edit()),
    "workflowFork": lambda s: call(version=s.head(), scope=s.workspace, name=s.name()),
    "workflowMerge": lambda s: call(workflow=s.behind()),
    "workflowRevert": lambda s: call(to=s.superseded()),
    "workflowRename": lambda s: call(workflow=s.world.workflow, name=s.name()),
    "workflowArchive": lambda s: call(workflow=s.fork()),
    "workflowRestore": lambda s: call(workflow=s.archived()),
}
