"""Use cases that reach into every feature: erasure, export, and changes to a whole subtree."""

from worklore.privacy.closing import (
    DELETE_ORGANIZATION,
    OrganizationDeletion,
    delete_organization,
    delete_some,
)
from worklore.privacy.erasing import (
    ERASE,
    RECHECKING,
    erase_agent,
    erase_some,
    erase_user,
    erasure_mark,
)
from worklore.privacy.exporting import UserExport, export_user
from worklore.privacy.models import Erasure
from worklore.privacy.records import erased, get_erasures, mentions
from worklore.privacy.reorganizing import Shift, changed_settings, move_scope, preview_move, shifts

HANDLERS = {ERASE: erase_some, DELETE_ORGANIZATION: delete_some}

__all__ = [
    "HANDLERS",
    "RECHECKING",
    "Erasure",
    "OrganizationDeletion",
    "Shift",
    "UserExport",
    "changed_settings",
    "delete_organization",
    "erase_agent",
    "erase_user",
    "erased",
    "erasure_mark",
    "export_user",
    "get_erasures",
    "mentions",
    "move_scope",
    "preview_move",
    "shifts",
]
