from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from worklore.providers import count_tokens
from worklore.providers.passages import cut

pieces = st.sampled_from(["word ", "End. ", "\n", "漢字", "。", " " * 90, "x" * 70, "🧾"])


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(pieces, max_size=80).map("".join), st.integers(20, 300), st.integers(8, 100))
def test_passages_cover_the_text_within_both_limits(text, characters, tokens):
    spans = list(cut(text, characters, tokens, count_tokens))

    assert (spans[0][0], spans[-1][1]) == (0, len(text))
    for (start, end), (next_start, next_end) in pairwise(spans):
        assert start < next_start <= end <= next_end
    for start, end in spans:
        assert end - start <= characters
        assert count_tokens(text[start:end]) <= tokens


def test_prose_is_cut_between_sentences_and_overlaps():
    text = "Invoices pass two checks. " * 100

    spans = list(cut(text, 480, 500, count_tokens))

    assert all(text[a:b].startswith("Invoices") and text[a:b].endswith(". ") for a, b in spans)
    assert all(after[0] < before[1] for before, after in pairwise(spans))


@pytest.mark.parametrize("unit", ["a", " ", "漢", "a b. "])
def test_a_megabyte_is_read_only_a_few_times_over(unit):
    text = unit * (1_000_000 // len(unit.encode()))
    read = []

    spans = list(cut(text, 480, 254, lambda part: read.append(len(part)) or count_tokens(part)))

    assert sum(b - a for a, b in spans) < 1.35 * len(text)
    assert sum(read) < 6 * len(text)
