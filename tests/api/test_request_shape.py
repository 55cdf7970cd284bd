import pytest

from tests.support.api import HTTP


@pytest.mark.parametrize("body", ["[]", '[{"query": "{ __typename }"}]', "null", '"{ viewer }"'])
def test_a_body_that_is_no_object_is_told_what_to_send(load_world, body):
    api = load_world({}).api("operator")
    answer = HTTP.post(f"{api.url}/graphql", content=body, headers=api.headers)

    (error,) = answer.json()["errors"]
    assert (answer.status_code, error["extensions"]["code"]) == (400, "INVALID_INPUT")
    assert error["message"] == "Must be one JSON object."
