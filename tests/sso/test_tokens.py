"""Which tokens count, and how the server treats their issuer."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa

from tests.sso.issuers import DISCOVERY
from tests.sso.story import who
from tests.support.api import refused
from worklore.core.errors import StartupError
from worklore.server.settings import read_settings
from worklore.sso import SsoSettings, issuer


@pytest.mark.filterwarnings("ignore::jwt.InsecureKeyLengthWarning")
def test_bad_tokens_are_refused_with_the_reason(company, new_signer):
    signer, stranger = company.signer, new_signer()
    signer.add_key("weak", rsa.generate_private_key(65_537, 1_024), "RS256")
    signer.add_key("pss", rsa.generate_private_key(65_537, 2_048), "PS256")
    signer.add_key("edwards", ed25519.Ed25519PrivateKey.generate(), "EdDSA")
    sign, forged = signer.sign, (ec.generate_private_key(ec.SECP256R1()), "ES256")
    head, _, signature = sign("a").split(".")
    for token in (sign("a", ["x", "app"]), sign("a", kid="pss"), sign("a", kid="edwards")):
        assert who(company.bearing(token)) == "ana"

    for token, reason in [
        (sign("a", using=forged), "Signature verification failed"),
        (f"{head}.{sign('b').split('.')[1]}.{signature}", "Signature verification failed"),
        (sign("a", using=(None, "none")), "`alg`"),
        (sign("a", using=("s" * 32, "HS256")), "`alg`"),
        (sign("a", using=signer.keys["pss"]), "its key"),
        (sign("a", kid="weak"), "too weak"),
        (sign("a", kid="other", using=forged), "does not publish"),
        (sign("a", iss=f"{signer.url}/"), "does not accept that issuer"),
        (stranger.sign("a"), "does not accept that issuer"),
        (sign("a", "other"), "audience"),
        (sign("a", None), "`aud`"),
        (sign("a", ["app"] * 51), "`aud`"),
        (sign("a", exp=time.time() - 1), "expired"),
        (sign("a", exp=time.time() - 3_600), "expired"),
        *((sign("a", exp=exp), "`exp`") for exp in (None, "9999999999", 1e30, float("nan"))),
        (sign("a", nbf=time.time() + 3_600), "not yet valid"),
        *((sign("a", nbf=nbf), "not valid") for nbf in ([], float("inf"), "soon")),
        *((sign(sub), "`sub`") for sub in (None, "", 7, "\ud800", "s" * 600)),
        (sign("a", events={}), "`events`"),
        (sign("a", cnf={"jkt": "x"}), "`cnf`"),
        (sign("a", padding="x" * 16_000), "16,000 bytes"),
        (sign("A"), "link your subject: A"),
        (sign("x", email="ana", email_verified=True, preferred_username="ana"), "subject: x"),
        ("eyJ.not.json", "malformed"),
    ]:
        with refused("UNAUTHENTICATED", reason):
            who(company.bearing(token))
    assert stranger.fetched == []


def test_a_verified_token_costs_what_a_key_does(company, statements):
    scope = company.world.path("acme/payables")
    for api in (company.signed_in("a"), company.world.api("ana")):
        api.call("recall", "prompt", scope=scope)
        statements.clear()
        api.call("recall", "prompt", scope=scope)
        assert statements == ["access/identify"]
    assert company.signer.fetched == [DISCOVERY, "/keys"]


def test_keys_rotate_and_strangers_cannot_hurry_a_fetch(company, clock, monkeypatch):
    monkeypatch.setattr(issuer, "_PAUSE", issuer._PAUSE * 20)  # however slow this machine is
    signer, old = company.signer, company.signed_in("a")
    assert who(old) == "ana"
    signer.add_key("second")
    del signer.keys["first"]
    new = company.signed_in("a", kid="second")
    for _ in range(5):
        with refused("UNAUTHENTICATED", "does not publish"):
            who(new)
    assert signer.fetched.count("/keys") == 1

    clock.skip(seconds=200)
    assert who(new) == "ana"
    with refused("UNAUTHENTICATED", "does not publish"):
        who(old)
    assert signer.fetched.count("/keys") == 2


def test_an_issuer_that_stalls_holds_up_only_those_who_need_it(
    company, new_signer, allow, clock, monkeypatch
):
    slow, globex = new_signer(), company.world.api("globex")
    allow(company.signer.url, slow.url)
    company.accept({"name": "app"}, by=globex, issuer=slow.url)
    company.link("gus", "g", by=globex)
    gus = company.bearing(slow.sign("g"))
    slow.answering.clear()

    with ThreadPoolExecutor(40) as people:  # more than the server has threads
        waiting = [people.submit(who, gus) for _ in range(40)]
        assert slow.asked.wait(60)
        assert (who(company.signed_in("a")), who(globex)) == ("ana", "admin")
        assert not any(one.done() for one in waiting)
        slow.answering.set()
    assert {one.result() for one in waiting} == {"gus"}
    assert slow.fetched == [DISCOVERY, "/keys"]

    monkeypatch.setattr(issuer, "ANSWER_SECONDS", 0.05)
    slow.answering.clear()
    clock.skip(minutes=30)
    assert who(gus) == "gus"
    clock.skip(minutes=31)
    with refused("UNAVAILABLE", "issuer"):
        who(gus)


def test_nothing_is_fetched_but_from_where_the_operator_allows(company, new_signer, allow, clock):
    signer, elsewhere = company.signer, new_signer()
    elsewhere.keys = signer.keys
    moved = (200, {}, {"issuer": signer.url, "jwks_uri": f"{elsewhere.url}/keys"})
    for instead in [
        {DISCOVERY: moved},
        {DISCOVERY: (302, {"Location": f"{elsewhere.url}{DISCOVERY}"}, {})},
        {"/keys": (307, {"Location": f"{elsewhere.url}/keys"}, {})},
        {DISCOVERY: (200, {}, {"issuer": elsewhere.url, "jwks_uri": f"{signer.url}/keys"})},
        {"/keys": (200, {}, signer.answer("/keys")[2] | {"padding": "x" * 300_000})},
        {"/keys": (200, {}, {"keys": signer.answer("/keys")[2]["keys"] * 101})},
        {"/keys": (200, {}, {"keys": "none"})},
    ]:
        signer.instead, signer.fetched = instead, []
        clock.skip(seconds=11)
        with refused("UNAVAILABLE", "issuer"):
            who(company.signed_in("a", jku=f"{elsewhere.url}/keys"))
        assert instead.keys() <= set(signer.fetched)
    assert elsewhere.fetched == []

    split = new_signer()
    split.instead = {DISCOVERY: (200, {}, moved[2] | {"issuer": split.url})}
    allow(split.url, origins=elsewhere.url)
    company.accept({"name": "app"}, issuer=split.url)
    company.link("ana", "a")
    ana = company.signed_in("a", iss=split.url)
    assert who(ana) == "ana"
    allow()
    with refused("UNAUTHENTICATED", "does not accept that issuer"):
        who(ana)


def test_the_operators_list_of_issuers(monkeypatch):
    monkeypatch.setenv("WORKLORE_SSO_ISSUERS", "acme=https://a.example/x=y, https://b.example/x=y")
    settings = read_settings(SsoSettings)
    assert settings.issuers_for("acme") == ["https://a.example/x=y", "https://b.example/x=y"]
    assert settings.issuers_for("globex") == ["https://b.example/x=y"]
    for unsafe in ("http://a.example", "a.example", "https://u:p@a.example", "https://a.example?q"):
        monkeypatch.setenv("WORKLORE_SSO_ISSUERS", unsafe)
        with pytest.raises(StartupError, match=r"WORKLORE_SSO_ISSUERS.*https://"):
            read_settings(SsoSettings)
