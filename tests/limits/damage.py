"""Samples, damaged as a fuzzer would. FUZZ_EXAMPLES=20000 makes a long run, with fresh seeds."""

import io
import json
import os
import re
import zipfile

from hypothesis import settings
from hypothesis import strategies as st

_LONG = int(os.environ.get("FUZZ_EXAMPLES", 0))
fuzzing = settings(max_examples=_LONG or 40, derandomize=not _LONG)

ODD = [
    *("", " ", "\0", "\n", "\r", "\t", '"', "'", "\\", ",", ";", ":", "-", "#", "*", "<", "&", "%"),
    *("{", "}", "[", "]", "[]", "{}", "null", "true", "NaN", "inf", "-1", "0", "1e999", "9" * 5000),
    *("9" * 20, "²", "٣", "\ufeff", "\u2028", "é", "😀", "\\ud800", "\\u0000", "&#0;", "&#xD800;"),
    *("0000-00-00", "9999-12-31T23:59:59-23:00", "0001-01-01T00:00:00+23:00", "31/02/24", "1e18"),
    *("*a", "&a", "<<:", "!!binary ", "!!set ", "? ", "---", "```", "a" * 600),
]
ODD_VALUES = [None, True, 0, -1, 1.5, 2**63, 10**30, 1e308, "\ud800", [], {}, [[]], [{}], [None]]
_TOKEN = re.compile(r"[\w.-]+|\s+|.", re.DOTALL)
_PLACE = st.integers(0, 10**6)


@st.composite
def texts(draw, sample):
    """With some tokens dropped, repeated, exchanged for others of its own, or made odd."""
    tokens = _TOKEN.findall(sample)
    for _ in range(draw(st.integers(1, 4))):
        at, other = (draw(_PLACE) % (len(tokens) or 1) for _ in range(2))
        width = draw(st.sampled_from([0, 1, 1, 1, 3, 20]))
        own = st.sampled_from([tokens[other : other + 1], tokens[other : other + 20]])
        tokens[at : at + width] = draw(own | st.lists(st.sampled_from(ODD), max_size=1))
    return "".join(tokens)


@st.composite
def values(draw, sample):
    """Still JSON, with some values dropped, exchanged or of another type."""
    root = [json.loads(json.dumps(sample))]
    for _ in range(draw(st.integers(1, 3))):
        places, pending = [], [root]
        while pending:
            holder = pending.pop()
            keys = list(holder) if isinstance(holder, dict) else range(len(holder))
            places += [(holder, key) for key in keys]
            pending += [holder[key] for key in keys if isinstance(holder[key], dict | list)]
        (holder, key), (source, name) = (places[draw(_PLACE) % len(places)] for _ in range(2))
        if holder is not root and draw(st.integers(0, 4)) == 4:
            del holder[key]
        else:
            new = draw(st.just(source[name]) | st.sampled_from([*ODD_VALUES, *ODD]))
            holder[key] = json.loads(json.dumps(new))
    return root[0]


@st.composite
def raw(draw, sample):
    at = draw(_PLACE) % len(sample)
    return sample[:at] + draw(st.binary(max_size=4)) + sample[at + draw(st.integers(0, 4)) :]


def files(sample):
    """Of text: damaged as text, as bytes, and if it is JSON as a value."""
    kinds = texts(sample).map(str.encode) | raw(sample.encode())
    if sample.lstrip().startswith(("{", "[")):
        kinds |= values(json.loads(sample)).map(lambda value: json.dumps(value).encode())
    return kinds


@st.composite
def zips(draw, sample, member):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(sample)) as source, zipfile.ZipFile(file, "w") as archive:
        for name in source.namelist():
            content = source.read(name)
            archive.writestr(name, draw(texts(content.decode())) if name == member else content)
    return file.getvalue()
