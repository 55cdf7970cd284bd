"""Credentials: by the prefix that an issuer gives them, or by what the text calls them."""

import re
from collections.abc import Iterator
from typing import Any

from worklore.policy.dlp.detector import Detector, Span, before

_ISSUED = {
    "Worklore": r"wl_[\w-]{43,}",
    "AWS": r"(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}\b",
    "Google": r"AIza[\w-]{35}|ya29\.[\w-]{30,}|GOCSPX-[\w-]{28}",
    "GitHub": r"gh[pousr]_[A-Za-z0-9]{36,}|github_pat_\w{40,}",
    "GitLab": r"gl(?:pat|dt|rt|ptt|cbt|oas)-[\w-]{20,}",
    "OpenAI, Anthropic, OpenRouter": r"sk-(?:proj|svcacct|admin|ant|or)-[\w-]{20,}",
    "OpenAI's older keys, and others like them": r"sk-[A-Za-z0-9]{32,}",
    "Hugging Face and other model hosts": r"(?:hf_|gsk_|xai-|pplx-|r8_)[A-Za-z0-9]{34,}",
    "Stripe": r"[sr]k_(?:live|test)_[A-Za-z0-9]{16,}|whsec_[A-Za-z0-9+/]{24,}",
    "Slack": r"(?:xox[abeoprs]|xapp)-\d[A-Za-z0-9-]{10,}",
    "Slack webhook": r"hooks\.slack\.com/services/T\w+/B\w+/\w{20,}",
    "Discord webhook": r"discord(?:app)?\.com/api/webhooks/\d+/[\w-]{60,}",
    "Telegram": r"(?:bot)?\d{8,10}:AA[\w-]{33}",
    "SendGrid": r"SG\.[\w-]{22}\.[\w-]{43}",
    "Mailchimp": r"[0-9a-f]{32}-us\d\d?\b",
    "Twilio": r"SK[0-9a-f]{32}\b",
    "npm, PyPI, Docker": r"npm_[A-Za-z0-9]{36}|pypi-AgE[\w-]{50,}|dckr_pat_[\w-]{27,}",
    "Shopify, Square": r"shp(?:at|ca|pa|ss)_[0-9a-f]{32}|sq0(?:atp|csp)-[\w-]{22,}",
    "DigitalOcean, Databricks": r"do[opr]_v1_[0-9a-f]{64}|dapi[0-9a-f]{32}",
    "Vault, Grafana": r"hv[sb]\.[\w-]{24,}|glsa_\w{32,}",
    "Atlassian, Linear, Notion": r"ATATT3[\w=-]{50,}|(?:lin_api|ntn)_[A-Za-z0-9]{40,}",
    "age": r"AGE-SECRET-KEY-1[A-Z0-9]{58}",
    "JSON Web Token": r"eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}",
}

# The body is taken up to its footer, or as far as it goes if the footer was cut off.
_PRIVATE_KEY = (
    r"(-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----"
    r"(?:(?:\s|\\[rn])*(?:[A-Za-z0-9+/=]{16,}|(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]*))+"
    r"(?:(?:[A-Za-z0-9+/=\s]|\\[rn]){0,40}-----END [A-Z ]*-----)?)"
)

_IS = r"""(?:\\?["'`*]){0,2}(?:\s{0,8}(?::=|=>|[:=])|\s(?i:is|was):?\s)\s{0,8}(?:\\?["'`])?"""
_VALUE = r"""([^\s"'`\\]+)"""
_PASSWORD = r"(?i:pass(?:word|wd|wort|phrase|code)|pwd|_pass)(?: (?:for|of|to)(?: [\w.@-]+){1,3})?"
_KEY = (
    r"(?i:secret|token|(?:api|access|account|secret|private|signing|encryption|subscription)"
    r"[ _-]?key)"
)

_STAND_IN = re.compile(
    r"""^(?:[<\[{(%~/]|=?\$?\{|\$\(|\$[A-Za-z_]+$|\$[A-Z_0-9]+$|\w+://|arn:)  # a reference
    | ^[A-Za-z_][\w.]*[(\[] | ^[A-Za-z_]\w*(?:\.[A-Za-z_]+)+$              # code
    | ^[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+$                                      # a variable's name
    | ^[\d-]+\+?-[a-z]+$ | ^[A-Za-z]+-\d+-?[a-z]*ed$                       # 12-character
    | (?i:x{6}|\*{3}|\.{3}|your[_-]|placeholder|redacted)""",
    re.VERBOSE,
)
_NOT_SECRET = re.compile(r"(?i)(?:page|next|continuation|cursor|sync|idempotency)[ _-]?\Z")
_SIGNS_OF_A_PASSWORD = re.compile(r"[0-9!@#$%^&*+]")
_LONGEST_READ = 200


def _value(match: Any) -> tuple[str, Span]:
    """Less the punctuation of the sentence around it."""
    value = match[1].rstrip(".,;:)]}?")
    return value[:_LONGEST_READ], (match.start(1), match.start(1) + len(value))


def _issued(_text: str, match: Any) -> Iterator[Span]:
    if len(set(match[1][-16:])) > 1:  # manuals write a prefix and a row of x
        yield match.span(1)


def _password(text: str, match: Any) -> Iterator[Span]:
    """A plain word is prose ("the password is required"), except in an environment file."""
    value, span = _value(match)
    name = text[match.start() : span[0]]
    marked = _SIGNS_OF_A_PASSWORD.search(value.rstrip("!*"))
    assigned = name.isupper() and name.rstrip("\"'").endswith("=")
    if len(value) >= 6 and (marked or assigned) and not _STAND_IN.search(value):
        yield span


def _key(text: str, match: Any) -> Iterator[Span]:
    value, span = _value(match)
    mixed = any(map(str.isdigit, value)) and any(map(str.isalpha, value))
    # Random letters change case far more often than the words of a name do.
    random = mixed or len(re.findall("[a-z][A-Z]", value)) * 6 >= len(value)
    if (
        len(value) >= 16
        and value.isascii()
        and random
        and not _STAND_IN.search(value.lstrip("/") if value.count("/") < 3 else value)
        and not _NOT_SECRET.search(before(text, match.start(), 16))
    ):
        yield span


def _in_url(_text: str, match: Any) -> Iterator[Span]:
    value = match[1][:_LONGEST_READ]
    if value.lower() not in ("password", "pass", "pwd", "secret") and not _STAND_IN.search(value):
        yield match.span(1)


DETECTORS = (
    Detector(rf"(?:\b|_|\\n)({'|'.join(_ISSUED.values())})", _issued),
    Detector(_PRIVATE_KEY),
    Detector(_PASSWORD + _IS + _VALUE, _password),
    Detector(_KEY + _IS + _VALUE, _key),
    Detector(r"\b(?i:bearer) +([\w.~+/=-]{16,})", _key),
    Detector(rf"(?i:authorization){_IS}(?i:basic|token) +([\w+/=-]{{12,}})"),
    Detector(r"://[^\s:/@]*:([^\s/@]+)@", _in_url),
)
