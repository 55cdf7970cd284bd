import pytest

from tests.support.manual import text_of

EXAMPLE = text_of("examples/org.yaml")


@pytest.fixture
def worklore(shell):
    return shell("scopes: [acme]")


@pytest.fixture
def apply(worklore):
    return lambda text, flags="", **more: worklore(
        f"apply - {flags}", input=worklore.real(text), **more
    )


def test_a_dry_run_says_what_applying_does_and_applying_twice_changes_nothing(worklore, apply):
    log = worklore.json("audit")
    planned = apply(EXAMPLE, "--dry-run")
    assert worklore.json("audit") == log

    assert apply(EXAMPLE) == planned.replace("Would make", "Made")
    assert "three review stages" in worklore("recall -s acme/finance/claims")
    log = worklore.json("audit")
    assert apply("\ufeff" + EXAMPLE.replace("\n", "\r\n")) == "Nothing to change.\n"
    assert worklore.json("audit") == log


def test_only_what_was_edited_changes(apply):
    apply(EXAMPLE)
    edits = {
        "two stages": "one stage",
        "[layout]": "[style]",
        "365": "30",
        "true": "no",
        "Claims": "Cases",
    }
    edited = EXAMPLE
    for old, new in edits.items():
        edited = edited.replace(old, new)
    assert apply(edited).splitlines() == [
        "~ scope acme/finance/claims: name",
        "~ agent assistant: actsForUsers",
        "~ policy of acme: runRetentionDays",
        "~ memory in acme: review (text)",
        "~ memory in acme/finance/payables: "
        "Lay extracted invoices out as a table, with the d… (tags)",
        "Made 5 changes.",
    ]
    assert apply(edited) == "Nothing to change.\n"


def test_text_stays_text_and_parents_are_implied(worklore, apply):
    story = """
scopes: {acme/a/010: }
knowledge:
  - &first {scope: acme/a/010, key: no, text: 12:30, metadata: {n: 1, zip: 010, on: true, s: "1"}}
  - {<<: *first, key: 2024-01-01}
"""
    assert apply(story).startswith("+ department acme/a\n+ workspace acme/a/010\n")
    second, first = worklore.json("list -s acme/a/010")
    assert (first["key"], first["text"], second["key"]) == ("no", "12:30", "2024-01-01")
    assert first["metadata"] == second["metadata"] == {"n": 1, "zip": "010", "on": True, "s": "1"}
    assert apply(story) == "Nothing to change.\n"


@pytest.mark.parametrize(
    ("rest", "saying"),
    [
        ("users:\n  ana:\n    role: {acme: admin}", "-:4: role is no field"),
        ("users:\n  ana:\n    roles: {acme: boss}", "-:4: acme: Input should be 'READER'"),
        ("users:\n  ana:\n    roles: {acme/nope: admin}", "-:4: There is no scope acme/nope"),
        ("users:\n  ana:\n  ana:", "-:4: ana is given twice"),
        ("knowledge:\n  - scope: acme\n    text:", "-:4: text is empty"),
        ("agents:\n  bot:\n    home:\xa0acme\n    name: Bot", "no-break space"),
        ("users: [ana]", "-:2: Write users as"),
        ("agents:\n  bot: {name: Bot}", "-:3: Give this a home"),
        ("policy:\n  acme:\n    selfApproval: maybe", "-:4: selfApproval"),
        ("policy:\n  acme:\n    colour: red", "-:4: colour is none of"),
        ("knowledge:\n  - scope: acme\n    text: ' '", "-:4: text: is blank"),
        ("knowledge:\n  - scope: acme\n    text: Note: this", "-:4: This is not valid YAML"),
        ("knowledge:\n  - scope: acme\n    text: !important rule", "-:4: Text that starts with !"),
        (
            "knowledge:\n" + "  - {scope: acme, key: k, text: A}\n" * 2,
            "-:4: Line 3 has the same key",
        ),
        ("  globex/payables:", "-:2: This key belongs to acme, not globex"),
        ("  acme/a b:", "must be 1 to 64 letters"),
        ("  acme/w: {level: workspace}\n  acme/w/x:", "-:3: A workspace cannot hold"),
    ],
)
def test_a_mistake_is_reported_by_line_before_anything_is_written(worklore, apply, rest, saying):
    head = "scopes:\n" if rest.startswith(" ") else "scopes: {acme/fine: }\n"
    assert saying in apply(head + rest, status=2)
    assert len(worklore.json("tree")) == 1


def test_nesting_and_aliases_are_bounded(apply):
    laughs = f"a0: &a0 {'x' * 1000}\n"
    laughs += "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))
    assert "too large" in apply(laughs, status=8)
    assert "nests too deep" in apply("a: &a [*a]", status=8)
    assert "nests too deep" in apply("[" * 2000, status=8)


def test_a_refusal_by_the_server_names_its_line_and_the_load_can_go_on(apply):
    story = "users: {ana: }\nknowledge:\n  - {scope: acme, text: Fine.}\n"
    refused = apply(
        story + "  - {scope: acme, kind: guideline, actor: admin, text: Mine.}", status=2
    )
    assert "-:4: kind: A guideline is never private" in refused and "1 of 3 changes" in refused
    assert apply(story) == "+ memory in acme: Fine.\nMade 1 change.\n"


def test_nested_settings_are_applied_once(worklore, apply):
    story = """
scopes: {acme: {description: Makes anvils., defaultModel: small}}
agents:
  bot: {home: acme, model: large, recallBudget: 500, inheritedLevels: [organization, platform]}
policy:
  acme:
    selfApproval: yes
    dlp: {emails: redact}
    dlpPatterns: [{name: ticket, pattern: 'tk-\\d+'}]
"""
    worklore("policy set acme dlp.phones=redact dlp.bankAccounts=block")
    assert "Made 3 changes." in apply(story)
    assert apply(story) == "Nothing to change.\n"
    settings = worklore.json("policy show acme")["settings"]
    assert (settings["dlp"]["emails"], settings["dlp"]["phones"]) == ("REDACT", "REDACT")
    assert settings["dlpPatterns"] == [{"name": "ticket", "pattern": "tk-\\d+", "action": "BLOCK"}]


def test_governance_settings_are_applied_once_and_shown(worklore, apply):
    story = """
policy:
  acme:
    sessionOnly: on
    legalHold: true
    recordUserKnowledge: no
    consolidationDays: 7
    retentionDays: {memory: 30}
    reviewIntervalDays: {skill: null}
    approvalRules:
      - {levels: [workspace, department], kinds: [skill, guideline, memory], writers: user}
      - {}
"""
    worklore("policy set acme retentionDays.skill=400 reviewIntervalDays.memory=10")
    assert "Made 1 change." in apply(story)
    assert apply(story) == "Nothing to change.\n"
    shown = [line.split() for line in worklore("policy show acme").splitlines()]
    for row in (
        "sessionOnly true acme",
        "platformGuidance true default",
        "retentionDays.memory 30 acme",
        "retentionDays.skill 400 acme",
        "reviewIntervalDays.skill null acme",
    ):
        assert row.split() in shown
    assert worklore.json("policy show acme")["settings"]["approvalRules"][0]["writers"] == ["USER"]
