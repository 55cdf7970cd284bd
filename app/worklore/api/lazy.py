"""Types that modules refer to before they can import them, because the graph has cycles."""

from typing import TYPE_CHECKING, Annotated

import strawberry

if TYPE_CHECKING:
    from worklore.api.actors import Actor
    from worklore.api.knowledge import Knowledge, KnowledgeVersion
    from worklore.api.scopes import Scope

ActorRef = Annotated["Actor", strawberry.lazy("worklore.api.actors")]
KnowledgeRef = Annotated["Knowledge", strawberry.lazy("worklore.api.knowledge")]
KnowledgeVersionRef = Annotated["KnowledgeVersion", strawberry.lazy("worklore.api.knowledge")]
ScopeRef = Annotated["Scope", strawberry.lazy("worklore.api.scopes")]
