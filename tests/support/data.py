"""The public data sets of docs/data.md, which are not part of the project."""

import os
from pathlib import Path

import pytest

from tests.support.manual import ROOT

DATA = Path(os.environ.get("WORKLORE_TEST_DATA") or ROOT.parent / "shared" / "data")
needs_data = pytest.mark.skipif(
    not DATA.is_dir(), reason="the public data sets are not here: see docs/data.md"
)
