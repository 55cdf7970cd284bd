import pytest

from worklore.providers import count_tokens


@pytest.mark.parametrize(("text", "tokens"), [("", 0), ("Hello, world!", 4), ("<|endoftext|>", 7)])
def test_counts_are_those_of_o200k_with_markers_as_text(text, tokens):
    assert count_tokens(text) == tokens


@pytest.mark.parametrize(("unit", "tokens"), [("a", 500_000), (" ", 31_250), ("漢", 1_333_333)])
def test_four_megabytes_without_a_break_are_counted(unit, tokens):
    assert count_tokens(unit * (4_000_000 // len(unit.encode()))) == tokens


def test_a_lone_surrogate_is_counted():
    assert count_tokens("\ud800") == 1
