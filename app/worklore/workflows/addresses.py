"""How a step names the workflow that it calls, and the names that a workflow answers to."""

from hashlib import blake2b

from worklore.access import Caller
from worklore.workflows.definition import Definition
from worklore.workflows.files import n8n
from worklore.workflows.parts import ElementKind


def address(caller: Caller, reference: str) -> str:
    """A reference means something only within one tenant and environment."""
    whole = f"{caller.organization}/{caller.environment}/{reference}"
    return blake2b(whole.encode(), digest_size=16).hexdigest()


def references_to(workflow: str, definition: Definition) -> set[str]:
    """Its Worklore id, and the ids by which its own tool would call it."""
    processes = (one for one in definition.elements if one.kind is ElementKind.PROCESS)
    in_n8n = definition.settings.get(n8n.ID_SETTING)
    own = [in_n8n] if isinstance(in_n8n, str) else []
    return {workflow, *own, *(process.id_in_file for process in processes)}
