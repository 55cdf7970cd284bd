"""Workflows: what one is, how it is stored, edited and merged, and where it came from."""

from worklore.workflows.comparison import Change, Changes, Diff, FieldChange, diff
from worklore.workflows.definition import Definition
from worklore.workflows.editing import (
    commit,
    create,
    fork,
    import_file,
    rename,
    revert,
    set_archived,
)
from worklore.workflows.edits import Edit, Placement, apply_edits
from worklore.workflows.files import Format, export, read
from worklore.workflows.identity import carry_identity
from worklore.workflows.inputs import Commit, Fork, Import, Merge, NewWorkflow, Renaming, Revert
from worklore.workflows.layout import Box, Layout, Route, Shape
from worklore.workflows.likeness import signature, similarity
from worklore.workflows.merging import merge
from worklore.workflows.models import Version, Workflow
from worklore.workflows.parts import (
    Edge,
    EdgeKind,
    Element,
    ElementKind,
    Step,
    StepKind,
    TaskContract,
)
from worklore.workflows.reach import Reached, downstream, upstream
from worklore.workflows.reading import (
    get_definitions,
    get_version,
    get_versions,
    get_workflow,
    get_workflows,
    histories,
    known_steps,
    list_workflows,
    require_step,
)
from worklore.workflows.rewrite import map_text
from worklore.workflows.statements import StepRef

__all__ = [
    "Box",
    "Change",
    "Changes",
    "Commit",
    "Definition",
    "Diff",
    "Edge",
    "EdgeKind",
    "Edit",
    "Element",
    "ElementKind",
    "FieldChange",
    "Fork",
    "Format",
    "Import",
    "Layout",
    "Merge",
    "NewWorkflow",
    "Placement",
    "Reached",
    "Renaming",
    "Revert",
    "Route",
    "Shape",
    "Step",
    "StepKind",
    "StepRef",
    "TaskContract",
    "Version",
    "Workflow",
    "apply_edits",
    "carry_identity",
    "commit",
    "create",
    "diff",
    "downstream",
    "export",
    "fork",
    "get_definitions",
    "get_version",
    "get_versions",
    "get_workflow",
    "get_workflows",
    "histories",
    "import_file",
    "known_steps",
    "list_workflows",
    "map_text",
    "merge",
    "read",
    "rename",
    "require_step",
    "revert",
    "set_archived",
    "signature",
    "similarity",
    "upstream",
]
