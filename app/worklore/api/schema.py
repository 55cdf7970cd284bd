"""The whole schema, put together from each feature's queries and mutations."""

import strawberry
from graphql import GraphQLSchema, lexicographic_sort_schema, print_schema

from worklore.api.actor_writes import ActorMutations
from worklore.api.actors import ActorQueries
from worklore.api.audit import AuditQueries
from worklore.api.base import Node, find
from worklore.api.changes import Subscription
from worklore.api.context import Info
from worklore.api.describing import describe
from worklore.api.gate import GateMutations, GateQueries
from worklore.api.history import HistoryQueries
from worklore.api.ingest import IngestMutations
from worklore.api.invocations import InvocationMutations, InvocationQueries
from worklore.api.keys import KeyMutations
from worklore.api.knowledge_writes import KnowledgeMutations
from worklore.api.policy import PolicyMutations, PolicyQueries
from worklore.api.recall import RecallQueries
from worklore.api.runs import RunMutations, RunQueries
from worklore.api.scopes import ScopeMutations, ScopeQueries
from worklore.api.sign_on import SignOnMutations, SignOnQueries
from worklore.api.upkeep.roots import UpkeepMutations, UpkeepQueries
from worklore.api.workflows import WorkflowMutations, WorkflowQueries


@strawberry.type
class Query(
    ActorQueries,
    AuditQueries,
    GateQueries,
    InvocationQueries,
    HistoryQueries,
    PolicyQueries,
    RecallQueries,
    RunQueries,
    ScopeQueries,
    SignOnQueries,
    UpkeepQueries,
    WorkflowQueries,
):
    """Reads. Something that the caller may not see answers exactly as something missing."""

    @strawberry.field
    def node(self, info: Info, id: strawberry.ID) -> Node | None:
        """Anything by its id, or null."""
        found: Node | None = find(info.context, id)
        return found


@strawberry.type
class Mutation(
    ActorMutations,
    GateMutations,
    IngestMutations,
    InvocationMutations,
    KeyMutations,
    KnowledgeMutations,
    PolicyMutations,
    RunMutations,
    ScopeMutations,
    SignOnMutations,
    UpkeepMutations,
    WorkflowMutations,
):
    """Writes. Each field is one transaction, and is audited."""


schema = strawberry.Schema(Query, Mutation, Subscription)
executable: GraphQLSchema = schema._schema
describe(executable)


def sdl() -> str:
    """What `schema.graphql` holds."""
    return print_schema(lexicographic_sort_schema(executable)) + "\n"
