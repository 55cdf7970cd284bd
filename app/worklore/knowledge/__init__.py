"""Memories, learnings, skills and guidelines: writing them, changing them and reading them back."""

from worklore.knowledge.filters import Filter
from worklore.knowledge.inputs import Forgetting, NewItem, NewItems, Retirement, Revision, Ruling
from worklore.knowledge.lifecycle import confirm_conflict, forget, restore, retire, revise
from worklore.knowledge.models import Binding, Flag, Item, KnowledgeKind, KnowledgeStatus, Version
from worklore.knowledge.precedence import Overlap, PrecedenceRule, Rank, defers, rank, resolve
from worklore.knowledge.reading import (
    Listing,
    get_item,
    get_items,
    get_versions,
    histories,
    lists,
    load_items,
)
from worklore.knowledge.remember import remember
from worklore.knowledge.shelving import open_catalog, shelves
from worklore.knowledge.store import claim_embedder

__all__ = [
    "Binding",
    "Filter",
    "Flag",
    "Forgetting",
    "Item",
    "KnowledgeKind",
    "KnowledgeStatus",
    "Listing",
    "NewItem",
    "NewItems",
    "Overlap",
    "PrecedenceRule",
    "Rank",
    "Retirement",
    "Revision",
    "Ruling",
    "Version",
    "claim_embedder",
    "confirm_conflict",
    "defers",
    "forget",
    "get_item",
    "get_items",
    "get_versions",
    "histories",
    "lists",
    "load_items",
    "open_catalog",
    "rank",
    "remember",
    "resolve",
    "restore",
    "retire",
    "revise",
    "shelves",
]
