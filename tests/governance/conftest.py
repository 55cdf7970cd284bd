import pytest


@pytest.fixture
def govern():
    def set_policy(world, scope, **settings):
        world.admin(scope).call("policySet", scope=world.path(scope), settings=settings)

    return set_policy
