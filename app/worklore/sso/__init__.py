"""OpenID Connect: from an issuer's token to credentials. `access` decides whose they are."""

from worklore.sso.settings import SsoSettings
from worklore.sso.tokens import Tokens

__all__ = ["SsoSettings", "Tokens"]
