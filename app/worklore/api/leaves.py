"""Most of an answer is plain attributes, and those need little of what an executor does."""

from collections.abc import Callable
from functools import cache
from typing import Any

import graphql
from strawberry.schema.schema_converter import GraphQLCoreConverter

from worklore.api.sizes import MeasuringExecutor


class LeafExecutor(MeasuringExecutor):
    """Reads a scalar that has no resolver directly. All else, errors too, goes the usual way."""

    def execute_field(
        self, parent_type: graphql.GraphQLObjectType, source: Any, details: Any, *rest: Any
    ) -> Any:
        if leaf := _leaves(parent_type).get(details[0].node.name.value):
            attribute, coerce, nullable = leaf
            try:
                if (value := getattr(source, attribute)) is not None:
                    return self.measured(coerce(value))
                if nullable:
                    return None
            except Exception:
                pass  # the usual way meets it again, and reports it with its path
        return super().execute_field(parent_type, source, details, *rest)


@cache
def _leaves(parent: graphql.GraphQLObjectType) -> dict[str, tuple[str, Callable[[Any], Any], bool]]:
    found = {}
    for name, field in parent.fields.items():
        declared = field.extensions.get(GraphQLCoreConverter.DEFINITION_BACKREF)
        kind = graphql.get_nullable_type(field.type)
        if declared and declared.is_basic_field and graphql.is_leaf_type(kind):
            found[name] = (declared.python_name, kind.coerce_output_value, kind is field.type)
    return found
