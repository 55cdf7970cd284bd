from tests.support.api import refused

POLICY = "version settings { capture selfApproval learningReviews runRetentionDays }"


def set_policy(world, caller, scope, **input):
    changed = world.api(caller).call(
        "policySet", f"policy {{ {POLICY} }}", scope=world.path(scope), **input
    )
    return changed["policy"]


def read(world, caller, scope):
    selection = f"{POLICY} sources {{ setting scope {{ path }} }}"
    found = world.api(caller).call("policy", selection, scope=world.path(scope))
    sources = {
        s["setting"]: world.plain(s["scope"]["path"]) for s in found["sources"] if s["scope"]
    }
    return found["settings"], sources


def test_settings_are_inherited_and_read_back_with_their_source(load_world):
    world = load_world("company")
    set_policy(world, "acme", "acme", settings={"selfApproval": True, "runRetentionDays": 90})
    set_policy(world, "dee", "acme/finance", settings={"runRetentionDays": 30})

    assert read(world, "rea", "acme/finance/ap/payables") == (
        {"capture": "FULL", "selfApproval": True, "learningReviews": 1, "runRetentionDays": 30},
        {"selfApproval": "acme", "runRetentionDays": "acme/finance"},
    )
    assert read(world, "lee", "acme/legal")[0]["runRetentionDays"] == 90


def test_a_scope_cannot_loosen_what_it_inherits(load_world):
    world = load_world("company")
    set_policy(world, "acme", "acme", settings={"capture": "METADATA", "runRetentionDays": 9})

    for looser in ({"capture": "FULL"}, {"selfApproval": True}, {"runRetentionDays": None}):
        with refused("POLICY_VIOLATION", f"settings.{next(iter(looser))}"):
            set_policy(world, "dee", "acme/finance", settings=looser)


def test_tightening_above_overrules_what_was_set_beneath(load_world):
    world = load_world("company")
    set_policy(world, "dee", "acme/finance", settings={"learningReviews": 2})
    set_policy(world, "acme", "acme", settings={"learningReviews": 3})
    assert read(world, "dee", "acme/finance")[1] == {"learningReviews": "acme"}

    set_policy(world, "acme", "acme", inherit=["learningReviews"])
    assert read(world, "dee", "acme/finance")[0]["learningReviews"] == 2


def test_changes_are_versioned_and_a_repeat_is_not_one(load_world):
    world = load_world("company")
    for capture in ("OFF", "OFF", "METADATA"):
        set_policy(world, "acme", "acme", settings={"capture": capture})
    with refused("CONFLICT", "version 2"):
        set_policy(world, "acme", "acme", settings={"capture": "FULL"}, expectedVersion=1)

    def history(caller):
        selection = "history { nodes { number settings author { handle } } }"
        return world.api(caller).call("policy", selection, scope=world.path("acme"))["history"]

    assert history("aud")["nodes"] == [
        {"number": 2, "settings": {"capture": "METADATA"}, "author": {"handle": "admin"}},
        {"number": 1, "settings": {"capture": "OFF"}, "author": {"handle": "admin"}},
    ]
    assert history("ana")["nodes"] == []


def test_only_an_admin_with_a_production_key_sets_policy(load_world):
    world = load_world("company")
    for caller in ("rev", "dee@TEST"):
        with refused("FORBIDDEN"):
            set_policy(world, caller, "acme/finance", settings={"capture": "OFF"})
    with refused("INVALID_INPUT", "settings.learningReviews"):
        set_policy(world, "acme", "acme", settings={"learningReviews": 0})
    with refused("INVALID_INPUT", "inherit"):
        set_policy(world, "acme", "acme", inherit=["nonsense"])
