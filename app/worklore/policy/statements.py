from worklore.access.statements import ByRefs
from worklore.core.time import Instant
from worklore.core.values import Input
from worklore.graph import ById, ByIds, Read, Write
from worklore.policy.models import Governed, PolicyVersion


class SetParams(ById):
    scope: str
    settings: str
    author: str
    now: Instant


SET = Write("policy/set", params=SetParams, row=str)
GOVERNED = Read("policy/governed", params=Input, row=str)
SCOPES = Read("policy/scopes", params=ByRefs, row=Governed)
VERSIONS = Read("policy/versions", params=ByIds, row=PolicyVersion)
CLOSING = Read("policy/closing", params=ById, row=bool)
