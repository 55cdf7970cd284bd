"""An organization from a YAML file: read it, compare it with the server, and close the gap."""

from worklore.cli.apply.changes import carry_out
from worklore.cli.apply.manifest import read_manifest
from worklore.cli.apply.planning import plan

__all__ = ["carry_out", "plan", "read_manifest"]
