import threading
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

from worklore.recall import convoys
from worklore.recall.convoys import Convoys


def test_a_shared_answer_is_never_older_than_its_request_nor_another_keys():
    sharing, clock = Convoys(), count()

    def ask(number):
        def work():
            began = next(clock)
            time.sleep(0.001)
            return number % 2, began

        arrived = next(clock)
        key, began = sharing.join(number % 2)(work)
        assert key == number % 2
        assert began > arrived

    with ThreadPoolExecutor(12) as pool:
        list(pool.map(ask, range(300)))


def test_those_behind_a_read_share_the_next_one_and_not_its_error(monkeypatch):
    sharing, reads, waiting = Convoys(), count(), threading.Semaphore(0)

    class Turn:
        lock = threading.Lock()
        release = lock.release

        def acquire(self, timeout):
            waiting.release()
            return self.lock.acquire()

    line = convoys._Line()
    line.turn = Turn()
    monkeypatch.setattr(convoys, "_Line", lambda: line)
    with ThreadPoolExecutor(5) as pool:
        behind = []

        def failing():
            behind.extend(pool.submit(sharing.join("key"), reads.__next__) for _ in range(5))
            for _ in range(6):
                waiting.acquire()
            raise OSError

        with pytest.raises(OSError):
            sharing.join("key")(failing)

    assert [future.result() for future in behind] == [0] * 5


def test_a_late_reader_shares_only_what_was_read_since_it_joined():
    sharing, reads = Convoys(), count()
    first, second = sharing.join("key"), sharing.join("key")
    assert first(reads.__next__) == 0
    third = sharing.join("key")
    assert (second(reads.__next__), third(reads.__next__)) == (0, 1)


def test_a_request_does_not_wait_out_a_read_that_hangs():
    sharing = Convoys()
    with ThreadPoolExecutor(1) as pool:
        second = sharing.join("key")(lambda: pool.submit(sharing.join("key"), lambda: 2).result())
    assert second == 2
