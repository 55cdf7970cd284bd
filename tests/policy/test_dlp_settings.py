from tests.support.api import refused

DLP = "settings { dlp { credentials paymentCards emails phones } dlpPatterns { name action } }"


def set_policy(world, caller, scope, inherit=(), **settings):
    world.api(caller).call(
        "policySet",
        "policy { version }",
        scope=world.path(scope),
        settings=settings,
        inherit=list(inherit),
    )


def read(world, scope):
    found = world.api("acme").call("policy", DLP, scope=world.path(scope))["settings"]
    return list(found["dlp"].values()), [tuple(own.values()) for own in found["dlpPatterns"]]


def test_naming_one_class_leaves_the_others_as_they_are(load_world):
    world = load_world("company")
    assert read(world, "acme") == (["BLOCK", "BLOCK", "ALLOW", "ALLOW"], [])

    set_policy(world, "acme", "acme", dlp={"paymentCards": "REDACT"})
    set_policy(world, "acme", "acme", dlp={"emails": "REDACT"})
    set_policy(world, "dee", "acme/finance", dlp={"phones": "APPROVE"})
    assert read(world, "acme/finance/ap")[0] == ["BLOCK", "REDACT", "REDACT", "APPROVE"]
    with refused("POLICY_VIOLATION", "settings.dlp"):
        set_policy(world, "dee", "acme/finance", dlp={"emails": "ALLOW", "phones": "BLOCK"})

    set_policy(world, "acme", "acme", inherit=["dlp"], dlp={"phones": "BLOCK"})
    assert read(world, "acme/finance/ap")[0] == ["BLOCK", "BLOCK", "ALLOW", "BLOCK"]


def test_a_scope_adds_patterns_and_cannot_take_one_away(load_world):
    world = load_world("company")
    staff = {"name": "staff", "pattern": r"E-\d{5}"}
    set_policy(world, "acme", "acme", dlpPatterns=[staff])
    set_policy(world, "dee", "acme/finance", dlpPatterns=[staff | {"action": "ALLOW"}])
    assert read(world, "acme/finance")[1] == [("staff", "BLOCK"), ("staff", "ALLOW")]

    set_policy(world, "dee", "acme/finance", dlpPatterns=[])
    assert read(world, "acme/finance")[1] == [("staff", "BLOCK")]

    with refused("INVALID_INPUT", "settings.dlpPatterns[1].pattern"):
        set_policy(world, "acme", "acme", dlpPatterns=[staff, {"name": "b", "pattern": "(?=x)"}])
    with refused("INVALID_INPUT", "one name"):
        set_policy(world, "acme", "acme", dlpPatterns=[staff, staff])
    with refused("LIMIT_EXCEEDED", "32"):
        many = [staff | {"name": f"n{number}"} for number in range(33)]
        set_policy(world, "acme", "acme", dlpPatterns=many)
