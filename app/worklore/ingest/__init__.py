"""Keeping items in step with the files that they come from."""

from worklore.ingest.citations import get_citations
from worklore.ingest.loader import Loader
from worklore.ingest.models import Citation, Part, Upload

__all__ = ["Citation", "Loader", "Part", "Upload", "get_citations"]
