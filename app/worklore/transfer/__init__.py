"""Moving a whole organization between databases, for whoever has access to the host.

An organization travels as nodes and relationships, whatever their labels, so a new feature moves
with it unasked. Only a stored digest of ids needs a word here, in `digests`.
"""

from worklore.transfer.exporting import Exported, export_organization
from worklore.transfer.importing import Imported, import_organization

__all__ = ["Exported", "Imported", "export_organization", "import_organization"]
