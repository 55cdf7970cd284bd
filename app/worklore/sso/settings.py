"""The issuers that the operator allows, and so the only addresses that sign-on ever calls."""

from typing import Annotated, Any, NamedTuple

from pydantic import AfterValidator, BeforeValidator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict
from yarl import URL

_LOOPBACK = ("127.0.0.1", "::1", "localhost")


class Allowance(NamedTuple):
    organization: str | None
    """The slug of the one that may choose this issuer. None stands for all."""
    issuer: str


def is_secure(url: URL) -> bool:
    private = url.scheme == "https" or (url.scheme == "http" and url.host in _LOOPBACK)
    return private and bool(url.host) and not (url.user or url.password or url.fragment)


def _address(text: str) -> str:
    if not is_secure(url := URL(text)) or url.query_string:
        raise ValueError(f"{text} is not an https:// address without a user, query or fragment")
    return text


def _allowance(entry: str) -> Allowance:
    slug, named, issuer = entry.partition("=")
    if named and "/" not in slug:
        return Allowance(slug, _address(issuer))
    return Allowance(None, _address(entry))


def _entries(given: Any) -> Any:
    return given.replace(",", " ").split() if isinstance(given, str) else given


class SsoSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="WORKLORE_", env_ignore_empty=True, frozen=True)

    sso_issuers: Annotated[
        tuple[Allowance, ...],
        NoDecode,
        BeforeValidator(lambda given: [_allowance(entry) for entry in _entries(given)]),
    ] = ()
    sso_origins: Annotated[
        tuple[Annotated[str, AfterValidator(_address)], ...], NoDecode, BeforeValidator(_entries)
    ] = ()

    def issuers_for(self, organization: str) -> list[str]:
        allowed = (one for one in self.sso_issuers if one.organization in (None, organization))
        return list(dict.fromkeys(one.issuer for one in allowed))

    def knows(self, issuer: str) -> bool:
        return any(one.issuer == issuer for one in self.sso_issuers)
