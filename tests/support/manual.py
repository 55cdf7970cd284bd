"""The examples in the manual, for tests to run."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def text_of(path):
    return (ROOT / path).read_text(encoding="utf-8")


def blocks(page):
    """Each block as (name, language, code). A line "`name`:" before it says that it is a file."""
    return re.findall(r"(?:^`([\w.]+)`:\n\n)?^```(\w+)\n(.*?)^```", text_of(page), re.M | re.S)


def examples(page, language):
    found = [code for _, written_in, code in blocks(page) if written_in == language]
    assert found, f"{page} has no {language} example"
    return found
