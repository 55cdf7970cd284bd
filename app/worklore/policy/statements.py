from worklore.core.time import Instant
from worklore.graph import ById, ByIds, Read, Write
from worklore.policy.models import PolicyVersion


class SetParams(ById):
    scope: str
    settings: str
    author: str
    now: Instant


SET = Write("policy/set", params=SetParams, row=str)
VERSIONS = Read("policy/versions", params=ByIds, row=PolicyVersion)
