from collections.abc import Sequence

from worklore.core.time import Instant
from worklore.core.values import Input
from worklore.graph import ById, ByIds, Read, Write
from worklore.jobs.models import Job


class JobParams(Input):
    job: Job


class EnqueueParams(JobParams):
    slot: str


class SchedulesParams(Input):
    schedules: Sequence[Job]


class DueParams(Input):
    kinds: Sequence[str]
    now: Instant


class PageParams(Input):
    organization: str
    environment: str
    actor: str
    acting_for: str | None
    audited: Sequence[str]
    kind: str | None
    before: str
    limit: int


ENQUEUE = Write("jobs/enqueue", params=EnqueueParams, row=Job)
SCHEDULE = Write("jobs/schedule", params=SchedulesParams, row=str)
DUE = Read("jobs/due", params=DueParams, row=Job)
LOCK = Write("jobs/lock", params=ById, row=Job)
SAVE = Write("jobs/save", params=JobParams, row=str)
JOBS = Read("jobs/jobs", params=ByIds, row=Job)
PAGE = Read("jobs/page", params=PageParams, row=Job)
