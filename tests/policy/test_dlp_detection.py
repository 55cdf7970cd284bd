"""Every secret here is put together from parts, so that no scanner takes this file for a leak."""

import random
import string
import uuid

import pytest
from stdnum import iban, luhn

from benchmarks import screening
from tests.support.data import DATA, needs_data
from worklore.access import new_secret
from worklore.policy import dlp

DEFAULTS = dlp.rules_for(dlp.DlpActions())


def noise(length, alphabet=string.ascii_letters + string.digits):
    return "".join(random.Random(length).choices(alphabet, k=length))


def checked(digits):
    return digits + luhn.calc_check_digit(digits)


def grouped(digits, gap=" ", size=4):
    return gap.join(digits[at : at + size] for at in range(0, len(digits), size))


def found(text, rules=DEFAULTS):
    return [(f.name, text[f.start : f.end]) for f in dlp.scan(text, rules).findings]


VISA, AMEX = checked("453201511283036"), checked("37144963539843")
SSN = "-".join(["536", "90", "4399"])
PASSWORD = "tr0ub" + "4dor&3"
PEM = "-----{} RSA PRIVATE" + " KEY-----"
IBAN = "DE" + iban.calc_check_digits(f"DE00{VISA}00") + f"{VISA}00"


@pytest.mark.parametrize(
    "card",
    [
        VISA,
        AMEX,
        f"{AMEX[:4]} {AMEX[4:10]} {AMEX[10:]}",
        *(grouped(VISA, gap) for gap in (" ", "-", " - ", ".", "\n", "\u00a0", "\u2013", "\u2060")),
        grouped(VISA, " ", 1),
        grouped(VISA, "\u200b", 1),
        "".join(chr(0xFF10 + int(digit)) for digit in VISA),
        "".join(chr(0x0660 + int(digit)) for digit in VISA),
    ],
)
def test_a_card_is_found_however_it_is_typed(card):
    for text in (f"Pay\u200d for the order with {card}.", f"请用{card}付款", f"{card} 12/29 123"):
        assert found(text) == [("PAYMENT_CARDS", card)]


def test_cards_side_by_side_are_each_found():
    other = grouped(checked("555555555555444"))
    assert [card for _, card in found(f"{grouped(VISA)} {other}")] == [grouped(VISA), other]


def test_an_unknown_issuer_or_odd_spacing_needs_the_word_card():
    for number in (checked("990000123456789"), grouped(VISA, " ", 2)):
        assert found(f"Use {number}") == []
        assert found(f"Use my card, {number}") == [("PAYMENT_CARDS", number)]


@pytest.mark.parametrize(
    "text",
    [
        f"Order {VISA} has shipped.",
        f"The card was declined for order number: {VISA}",
        f"Invoice #{VISA}, INV-{VISA}, /orders/{VISA}, order_id={VISA}",
        f"The card was charged at {checked('173568960000')} and {checked('2026031409265')}",
        f"card 9f1c2ab4-77de-4c1a-9b3e-{checked('50181234567')}",
        f"sha256 ab{VISA}cd, ratio 0.{VISA}, IMEI {checked('49015420323751')}",
        f"Pay {IBAN} or {grouped(IBAN)}",
        f"Mistyped card {VISA[:-1]}{(int(VISA[-1]) + 1) % 10}",
        f"Order {SSN}, part A-{SSN}, batch {SSN.replace('-', '')}, 000-12-3456",
        "Ana Ruiz, ana@example.com, +44 20 7946 0958, 2026-03-14 09:26:53",
        "The password is required, and the password is case-sensitive.",
        "A password is 12-characters long. Reset your password: https://example.com/reset2",
        "password: ${DB_PASSWORD}, api_key=os.environ['KEY_2'], token: {{ $json.token2 }}",
        "postgres://app:password@db/app and Authorization: Bearer YOUR_API_TOKEN_1",
        f"nextPageToken={noise(30)} max_tokens: 4096 sk-{'x' * 40}",
        "The secret is well-documented-teamwork. Use sk-learn for task-" + noise(40),
    ],
)
def test_everyday_work_passes(text):
    assert found(text) == []


def test_no_uuid_or_hash_is_taken_for_anything():
    chance = random.Random(0)
    for _ in range(3000):
        digits = "".join(chance.choices("0123456789" * 5 + "abcdef", k=32))
        assert found(f"card {uuid.UUID(digits)} and {digits}") == []


@pytest.mark.parametrize(
    ("template", "secret"),
    [
        ("Use {} to sign in", new_secret()),
        ("Use {}.", "AK" + "IA" + noise(16, string.ascii_uppercase)),
        ("({})", "gh" + "p_" + noise(36)),
        ("{}", "sk-" + "ant-api03-" + noise(80)),
        ("{}", "sk" + "_live_" + noise(24)),
        ("{}", "xo" + "xb-1234567890-" + noise(24)),
        ("{}", ".".join(["ey" + "J" + noise(20), "ey" + "J" + noise(30), noise(43)])),
        ("{} is it", f"{PEM.format('BEGIN')}\n{noise(64)}\nAb==\n{PEM.format('END')}"),
        ("{}", f"{PEM.format('BEGIN')}\\n{noise(64)}"),
        ("The password is {}.", PASSWORD),
        ("The password for the staging database is {}", PASSWORD),
        ('{{"password": "{}"}}', PASSWORD),
        ("DB_PASSWORD={}", "correct" + "horse"),
        ("aws_secret_access_key = {}", noise(20) + "/" + noise(19)),
        ("Authorization: Bearer {}", noise(32)),
        ("Authorization: Basic {}", noise(24)),
        ("postgres://app:{}@db/app", noise(9)),
    ],
    ids=lambda value: value[:3],
)
def test_a_credential_is_found_whole(template, secret):
    text = template.format(secret)
    assert found(text) == [("CREDENTIALS", secret)]
    assert found(dlp.scan(text, DEFAULTS).redacted) == []


@pytest.mark.parametrize(
    ("template", "number"),
    [
        ("Hers is {}.", SSN),
        ("Hers is {}.", SSN.replace("-", " ")),
        ("customer_ssn={}", SSN.replace("-", "")),
        ("{} is my social security number", SSN.replace("-", "")),
        ("SIN {}", grouped(checked("13069254"), " ", 3)),
        ("It is {}", "AB 12 34 56 C"),
        ("DNI {}", "12345678Z"),
        ("It is {}", "390.533.447-05"),
        ("身份证{}", "11010519491231002X"),
        ("BSN: {}", "111222333"),
    ],
)
def test_a_national_id_is_found(template, number):
    assert found(template.format(number)) == [("NATIONAL_IDS", number)]


@pytest.mark.parametrize(
    ("template", "name", "value"),
    [
        ("Pay {} by Friday", "BANK_ACCOUNTS", grouped(IBAN)),
        ("Routing number: {}", "BANK_ACCOUNTS", "111000025"),
        ("Account no. {}", "BANK_ACCOUNTS", "31926819"),
        ("Ask {}.", "EMAILS", "józef+ap@mail.example.com"),
        ("Try {} on 2026-03-14", "PHONES", "+44 20 7946 0958"),
        ("Try {}", "PHONES", "(415) 555-2671"),
        ("Phone: {}", "PHONES", "5550123"),
    ],
)
def test_what_passes_by_default_is_found_for_the_platform(template, name, value):
    text = template.format(value)
    assert found(text) == []
    assert found(text, DEFAULTS.blocking_everything) == [(name, value)]


@needs_data
def test_public_data():
    for entity in ("CREDIT_CARD", "US_SSN"):
        hits = screening.stopped(DATA, entity)
        assert sum(hits) >= 0.95 * len(hits) > 0
    for texts in (screening.turns, screening.rule_texts, screening.questions):
        assert screening.refused(texts(DATA)) == []
