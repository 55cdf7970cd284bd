"""Data loss prevention: finding secrets and personal data in what is about to be stored."""

from worklore.policy.dlp.models import DataClass, DlpAction, DlpActions, DlpPattern, Finding
from worklore.policy.dlp.rules import Rules, rules_for
from worklore.policy.dlp.scanning import Scan, enforce, scan, scan_json

__all__ = [
    "DataClass",
    "DlpAction",
    "DlpActions",
    "DlpPattern",
    "Finding",
    "Rules",
    "Scan",
    "enforce",
    "rules_for",
    "scan",
    "scan_json",
]
