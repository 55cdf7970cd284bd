"""What callers send to change a workflow, checked field by field."""

import base64
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from worklore.core.values import Input, Label, Note, Ref
from worklore.workflows import limits
from worklore.workflows.parts import Key


def _decoded(text: str) -> bytes:
    try:
        return base64.b64decode("".join(text.split()), validate=True)
    except ValueError:
        raise ValueError("is not base64; encode the file's bytes, with padding") from None


Unchecked = dict[str, Any]
"""JSON that can take long to check, which is therefore done only for a caller who may write."""
Keys = Annotated[frozenset[Key], Field(max_length=limits.EDITS)]


class NewWorkflow(Input):
    scope: Ref
    name: Label | None = None
    definition: Unchecked = Field(default_factory=dict)
    message: Note | None = None


class Import(Input):
    scope: Ref
    content_base64: Annotated[bytes, BeforeValidator(_decoded)]
    name: Label | None = None
    workflow: Ref | None = None
    base: Ref | None = None
    message: Note | None = None

    @model_validator(mode="after")
    def _base_is_of_a_workflow(self) -> Self:
        if self.base is not None and self.workflow is None:
            raise ValueError("A base needs the `workflow` that it is a version of")
        return self


class Commit(Input):
    base: Ref
    edits: list[Unchecked] | None = Field(None, max_length=limits.EDITS)
    definition: Unchecked | None = None
    message: Note | None = None

    @model_validator(mode="after")
    def _says_it_one_way(self) -> Self:
        if (self.edits is None) == (self.definition is None):
            raise ValueError("Send either `edits` or a whole `definition`")
        return self


class Fork(Input):
    version: Ref
    scope: Ref
    name: Label | None = None
    message: Note | None = None


class Merge(Input):
    workflow: Ref
    version: Ref | None = None
    ours: Keys = frozenset()
    theirs: Keys = frozenset()
    definition: Unchecked | None = None
    expected_head: Ref | None = None
    message: Note | None = None

    @model_validator(mode="after")
    def _settles_each_conflict_once(self) -> Self:
        if self.ours & self.theirs:
            raise ValueError("A key is in both `ours` and `theirs`; choose one side")
        if self.definition is not None:
            if self.ours or self.theirs:
                raise ValueError(
                    "A `definition` is the whole result; leave out `ours` and `theirs`"
                )
            if self.version is None or self.expected_head is None:
                raise ValueError("With a `definition`, name the `version` and the `expectedHead`")
        return self


class Revert(Input):
    to: Ref
    expected_head: Ref | None = None
    message: Note | None = None


class Renaming(Input):
    workflow: Ref
    name: Label
