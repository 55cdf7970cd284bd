import pytest

from tests.sso.issuers import Signer, real_provider
from tests.sso.story import STORY, Company
from worklore.sso import SsoSettings, issuer


@pytest.fixture
def allow(server, monkeypatch):
    """Plays the operator, who sets WORKLORE_SSO_ISSUERS and WORKLORE_SSO_ORIGINS."""
    monkeypatch.setattr(issuer, "ANSWER_SECONDS", 120)  # however slow this machine is

    def allow(*issuers, origins=""):
        chosen = SsoSettings(sso_issuers=", ".join(issuers), sso_origins=origins)
        monkeypatch.setattr(server.services.tokens, "settings", chosen)

    return allow


@pytest.fixture
def new_signer():
    made = []
    yield lambda: made.append(Signer()) or made[-1]
    for signer in made:
        signer.close()


@pytest.fixture(scope="module")
def provider():
    with real_provider() as started:
        yield started


@pytest.fixture
def company(load_world, allow, new_signer):
    signer = new_signer()
    allow(signer.url)
    return Company(load_world(STORY), signer)
