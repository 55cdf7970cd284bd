"""Any operation, for what no method covers."""

from collections.abc import Mapping
from typing import Any

from worklore.client.methods import call
from worklore.client.operations import Plan, Request


class RawCalls:
    @call
    def graphql(
        self, query: str, variables: Mapping[str, Any] | None = None, *, name: str | None = None
    ) -> Plan[dict[str, Any]]:
        """The operation's `data`. A document that may hold a mutation is never sent twice."""
        return (yield Request(query, variables or {}, "mutation" not in query, name))
