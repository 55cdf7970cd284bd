"""Everything that a server does in the background."""

from worklore import jobs, runs
from worklore.api import Services


def create_worker(services: Services) -> jobs.Worker:
    handlers: dict[str, jobs.Handler] = {}
    schedules: list[jobs.Schedule] = [runs.EXPIRY]
    return jobs.Worker(services.graph, handlers, schedules)
