"""Checking an installation, and that its graph is as every write should have left it."""

from worklore.doctor.examining import examine
from worklore.doctor.findings import Finding, Report, Status

__all__ = ["Finding", "Report", "Status", "examine"]
