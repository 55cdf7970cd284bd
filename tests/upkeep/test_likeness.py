import numpy as np
import pytest

from worklore.gate.upkeep import likeness
from worklore.gate.upkeep.likeness import clusters, near_duplicates


def unit(rows):
    return (rows / np.linalg.norm(rows, axis=1, keepdims=True)).astype(np.float32)


@pytest.fixture(params=[4096, 200], ids=["whole", "bucketed"])
def bucket(request, monkeypatch):
    monkeypatch.setattr(likeness, "BUCKET", request.param)


def test_planted_twins_are_found_and_nothing_else(bucket):
    rows = np.random.default_rng(1).standard_normal((1000, 64))
    rows[950:] = rows[:50] + 0.15 * rows[950:]
    vectors = unit(rows)

    pairs = near_duplicates(vectors)

    assert sorted(pair[:2] for pair in pairs) == [(at, 950 + at) for at in range(50)]
    cosines = [vectors[pair.first] @ vectors[pair.second] for pair in pairs]
    assert [pair.similarity for pair in pairs] == pytest.approx(sorted(cosines)[::-1], abs=1e-5)


def test_topics_become_clusters(bucket):
    random = np.random.default_rng(2)
    topics = np.repeat(random.standard_normal((60, 64)), 10, axis=0)
    found = clusters(unit(topics + 0.2 * random.standard_normal(topics.shape)))
    assert sorted(map(sorted, found)) == [list(range(at, at + 10)) for at in range(0, 600, 10)]


def test_a_crowd_of_copies_gives_no_more_pairs_than_rows(bucket):
    vectors = unit(np.ones((600, 8)))
    pairs = near_duplicates(vectors)
    assert len(pairs) < 600
    assert {row for pair in pairs for row in pair[:2]} == set(range(600))
    assert [len(group) for group in clusters(vectors)] == [50] * 12


def test_a_chain_of_neighbours_is_not_one_cluster():
    angles = np.arange(9) * 0.6
    found = clusters(unit(np.stack([np.cos(angles), np.sin(angles)], axis=1)))
    assert list(map(sorted, found)) == [[0, 1, 2], [3, 4, 5], [6, 7, 8]]


@pytest.mark.parametrize("count", [0, 1])
def test_too_few_rows_suggest_nothing(count):
    vectors = unit(np.ones((count, 8)))
    assert near_duplicates(vectors) == clusters(vectors) == []
