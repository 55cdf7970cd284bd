from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np

from worklore.index.scanning import scan


def test_scans_that_share_their_helpers_give_exactly_the_plain_products():
    chance = np.random.default_rng(0)
    sizes = [1, *chance.integers(1, 2048, 60)]
    segments = [SimpleNamespace(vectors=chance.random((size, 16), "f4")) for size in sizes]
    queries = chance.random((20, 16), "f4")

    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda query: scan(segments, query), queries))

    for query, products in zip(queries, found, strict=True):
        assert np.array_equal(products, np.concatenate([s.vectors @ query for s in segments]))
