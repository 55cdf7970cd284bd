"""Workflows: what one is, how it is stored, edited and merged, and where it came from."""

from worklore.workflows.ancestry import Divergence, against_upstream, compare, relatives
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
from worklore.workflows.kinship import heirs, sources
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
from worklore.workflows.pulling import merge_into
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
    under,
)
from worklore.workflows.related import Call, Lookalike, called, callers, similar
from worklore.workflows.rewrite import map_text
from worklore.workflows.statements import StepRef
from worklore.workflows.step_history import StepAction, StepRevision, step_histories
from worklore.workflows.walking import Relative

__all__ = [
    "Box",
    "Call",
    "Change",
    "Changes",
    "Commit",
    "Definition",
    "Diff",
    "Divergence",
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
    "Lookalike",
    "Merge",
    "NewWorkflow",
    "Placement",
    "Reached",
    "Relative",
    "Renaming",
    "Revert",
    "Route",
    "Shape",
    "Step",
    "StepAction",
    "StepKind",
    "StepRef",
    "StepRevision",
    "TaskContract",
    "Version",
    "Workflow",
    "against_upstream",
    "apply_edits",
    "called",
    "callers",
    "carry_identity",
    "commit",
    "compare",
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
    "heirs",
    "histories",
    "import_file",
    "known_steps",
    "list_workflows",
    "map_text",
    "merge",
    "merge_into",
    "read",
    "relatives",
    "rename",
    "revert",
    "set_archived",
    "signature",
    "similar",
    "similarity",
    "sources",
    "step_histories",
    "under",
    "upstream",
]
