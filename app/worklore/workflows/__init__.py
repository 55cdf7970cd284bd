"""Workflows: what one is, how it is read, written, compared, edited and merged."""

from worklore.workflows.comparison import Change, Changes, Diff, FieldChange, diff
from worklore.workflows.definition import Definition
from worklore.workflows.edits import Edit, Placement, apply_edits
from worklore.workflows.files import Format, export, read
from worklore.workflows.identity import carry_identity
from worklore.workflows.layout import Box, Layout, Route, Shape
from worklore.workflows.likeness import signature, similarity
from worklore.workflows.merging import merge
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
from worklore.workflows.rewrite import map_text

__all__ = [
    "Box",
    "Change",
    "Changes",
    "Definition",
    "Diff",
    "Edge",
    "EdgeKind",
    "Edit",
    "Element",
    "ElementKind",
    "FieldChange",
    "Format",
    "Layout",
    "Placement",
    "Reached",
    "Route",
    "Shape",
    "Step",
    "StepKind",
    "TaskContract",
    "apply_edits",
    "carry_identity",
    "diff",
    "downstream",
    "export",
    "map_text",
    "merge",
    "read",
    "signature",
    "similarity",
    "upstream",
]
