"""Every method, called with every argument that it takes, is checked against the schema."""

import inspect
import json
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from importlib import import_module
from pkgutil import walk_packages
from types import NoneType, UnionType
from typing import Any, Literal, Union, Unpack, get_args, get_origin, get_type_hints, is_typeddict

import graphql
import msgspec
import pytest

from worklore import Worklore, integrations, mcp
from worklore.api.schema import executable
from worklore.client import calls
from worklore.client.calls import policy
from worklore.client.methods import call, listing
from worklore.client.operations import Operation, camel

METHODS = dict(inspect.getmembers(Worklore, lambda member: isinstance(member, call | listing)))
del METHODS["graphql"]
MODULES = [
    module.name
    for package in (calls, integrations, mcp)
    for module in walk_packages(package.__path__, f"{package.__name__}.")
]
OPERATIONS = {
    f"{module.removeprefix('worklore.')}.{name}": value
    for module in MODULES
    for name, value in vars(import_module(module)).items()
    if isinstance(value, Operation)
}
SAMPLES = {str: "x", int: 1, float: 0.5, bytes: b"x", Any: 1, datetime: datetime.now(UTC)}
SCALARS = {"Int": int, "Float": float, "Boolean": bool, "DateTime": datetime, "JSON": Any}


def sample(hint, turn):
    """A value of a type. Successive turns go through all the values of a literal."""
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Literal:
        return arguments[turn % len(arguments)]
    if origin in (Union, UnionType):
        return sample(arguments[0], turn)
    if origin in (Sequence, Iterable):
        return [sample(arguments[0], turn)]
    if origin is Mapping:
        return {}
    if is_typeddict(hint):
        return {name: sample(part, turn) for name, part in get_type_hints(hint).items()}
    return bool(turn % 2) if hint is bool else SAMPLES[hint]


@pytest.mark.parametrize("name", METHODS)
def test_the_schema_accepts_all_that_a_method_can_send(name):
    method = METHODS[name]
    function = method.plan if isinstance(method, call) else method.pages
    for turn in range(10):
        positional, named = [], {}
        for parameter in list(inspect.signature(function).parameters.values())[1:]:
            if get_origin(parameter.annotation) is Unpack:
                named |= sample(get_args(parameter.annotation)[0], turn)
            elif parameter.kind is parameter.VAR_POSITIONAL:
                positional.append(sample(parameter.annotation, turn))
            else:
                named[parameter.name] = sample(parameter.annotation, turn)
        made = function(None, *positional, **named)
        request = next(made if isinstance(method, call) else made.page(None))

        (operation,) = graphql.parse(request.query).definitions
        variables = json.loads(msgspec.json.encode(request.variables))
        declared = operation.variable_definitions or ()
        assert variables.keys() == {variable.variable.name.value for variable in declared}
        problems = graphql.get_variable_values(executable, declared, variables)
        assert not isinstance(problems, list), problems


@pytest.mark.parametrize("name", OPERATIONS)
def test_an_operation_is_valid_and_its_result_is_typed_as_the_schema_says(name):
    operation = OPERATIONS[name]
    document = graphql.parse(operation.document)
    assert graphql.validate(executable, document) == []

    (node,) = document.definitions
    served, depth = executable.get_root_type(node.operation), operation._depth
    while depth or graphql.get_named_type(served).name == "Node":
        (node,) = node.selection_set.selections
        if isinstance(node, graphql.InlineFragmentNode):
            served = executable.get_type(node.type_condition.name.value)
        else:
            served, depth = graphql.get_named_type(served).fields[node.name.value].type, depth - 1
    check(operation.result, graphql.GraphQLNonNull(graphql.get_nullable_type(served)), name)


def check(hint, served, where):
    if hasattr(hint, "__metadata__"):
        hint = get_args(hint)[0]
    optional = NoneType in get_args(hint)
    assert hint is Any or optional != graphql.is_non_null_type(served), where
    hint, served = get_args(hint)[0] if optional else hint, graphql.get_nullable_type(served)
    if graphql.is_list_type(served):
        assert get_origin(hint) is list, where
        check(get_args(hint)[0], served.of_type, where)
    elif graphql.is_leaf_type(served):
        assert hint is SCALARS.get(served.name, str), where
    else:
        for field in msgspec.structs.fields(hint):
            declared = executable.get_field(served, field.encode_name)
            check(field.type, declared.type, f"{where}.{field.name}")


@pytest.mark.parametrize(
    ("ours", "served"),
    [(policy.Settings, "PolicySettings"), (policy.Changes, "PolicySettingsInput")],
)
def test_the_client_has_every_policy_setting(ours, served):
    def compare(hint, type):
        hints = {camel(name): part for name, part in get_type_hints(hint).items()}
        assert hints.keys() == type.fields.keys()
        for name, field in type.fields.items():
            if not graphql.is_leaf_type(inner := graphql.get_named_type(field.type)):
                compare((get_args(hints[name]) or [hints[name]])[0], inner)

    compare(ours, executable.get_type(served))


def test_every_method_says_what_it_does():
    assert len(METHODS) > 30
    assert [name for name, method in METHODS.items() if not method.__doc__] == []
