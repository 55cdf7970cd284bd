"""An item may be attached to a workflow or to one of its steps, which narrows its recall."""

from collections.abc import Iterable

from worklore import workflows
from worklore.access import Caller
from worklore.core.errors import InvalidInput, NotFound
from worklore.graph import Tx
from worklore.workflows import StepRef


def check_attachment(tx: Tx, caller: Caller, workflow: str | None, step: str | None) -> None:
    """The caller must read the workflow, and one of its versions must hold the step."""
    Targets(tx, caller, [(workflow, step)]).check(workflow, step)


class Targets:
    """Checks a whole batch's attachments in two statements, or in none if it has none."""

    def __init__(
        self, tx: Tx, caller: Caller, wanted: Iterable[tuple[str | None, str | None]]
    ) -> None:
        named = {(workflow, step) for workflow, step in wanted if workflow}
        self._workflows = workflows.get_workflows(tx, caller, [id for id, _ in named])
        self._steps = workflows.known_steps(
            tx,
            (
                StepRef(workflow=id, key=step)
                for id, step in named
                if step and id in self._workflows
            ),
        )

    def check(self, workflow: str | None, step: str | None) -> None:
        if workflow is None:
            if step is not None:
                raise InvalidInput("Name the workflow that the step is in.", field="workflow")
        elif workflow not in self._workflows:
            raise NotFound("workflow", field="workflow")
        elif step is not None and StepRef(workflow=workflow, key=step) not in self._steps:
            raise NotFound("step", field="step")
