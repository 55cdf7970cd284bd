"""What the pipeline is asked to do."""

from dataclasses import dataclass

from worklore.access import Actor, Scope
from worklore.knowledge.models import Draft, Item


@dataclass(frozen=True, slots=True)
class Write:
    draft: Draft
    scope: Scope
    subject: Actor | None
    """The actor that the draft is about, if any."""
    revises: Item | None = None
    """The item to change, as read under its partition's lock. Otherwise the slot decides."""
    approved: bool = False
    """A person has reviewed the text."""
    origin: str | None = None
    """For a promoted copy, the item that the first promotion started from."""
    asked_by: str | None = None
    """The owner of the proposal that it carries out."""
    field: str = ""
    """Where it stands in the caller's input, for errors."""
    home: Scope | None = None
    """The writing agent's home, if that is at hand."""
    offered: bool = False
    """It only asks for review, which takes no right to write there."""
    reason: str | None = None
    """What to tell the reviewer, if it waits."""
    admits: str | None = None
    """The id of the pending item that it makes active."""
    author: str | None = None
    """Who wrote it, if not the caller."""
