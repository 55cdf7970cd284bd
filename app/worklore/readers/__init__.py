"""From files to the pieces that become items, and the order in which a load sends those.

The client and the server both read with this package, so it imports neither.
"""

from worklore.readers.formats import FORMATS, format_of
from worklore.readers.loading import Counts, load
from worklore.readers.pieces import Options, Owner, Piece, TooLarge, Unreadable
from worklore.readers.spool import Part, Spool

__all__ = [
    "FORMATS",
    "Counts",
    "Options",
    "Owner",
    "Part",
    "Piece",
    "Spool",
    "TooLarge",
    "Unreadable",
    "format_of",
    "load",
]
