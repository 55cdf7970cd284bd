import graphql
import pytest

from tests.support.manual import ROOT
from worklore.api import sdl
from worklore.api.schema import executable


def elements():
    for named in executable.type_map.values():
        if not graphql.is_introspection_type(named):
            yield named.name, named
            members = getattr(named, "fields", None) or getattr(named, "values", {})
            for name, member in members.items():
                yield f"{named.name}.{name}", member
                for argument, declared in getattr(member, "args", {}).items():
                    yield f"{named.name}.{name}({argument})", declared


def test_every_element_has_a_description():
    assert [name for name, element in elements() if not element.description] == []


def test_the_committed_schema_is_the_served_one():
    committed = (ROOT / "schema.graphql").read_text(encoding="utf-8")
    assert committed == sdl(), "Run: worklore schema > schema.graphql"


def test_the_schema_breaks_nothing_of_the_core_contract():
    contract = ROOT.parent / "shared" / "contract.graphql"
    if not contract.exists():
        pytest.skip("there is no copy of the core contract beside the project")
    promised = graphql.build_schema(contract.read_text(encoding="utf-8"))
    served = graphql.build_schema(sdl())
    assert [change.description for change in graphql.find_breaking_changes(promised, served)] == []


def test_the_standard_introspection_query_works_with_any_key(load_world):
    world = load_world("company")
    everything = graphql.get_introspection_query(
        specified_by_url=True, directive_is_repeatable=True, input_value_deprecation=True
    )
    for caller in ("operator", "rea", "bot@TEST"):
        served = graphql.build_client_schema(world.api(caller).query(everything))
        assert served.type_map.keys() == executable.type_map.keys()
