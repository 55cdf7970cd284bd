"""The two clients."""

from worklore.client.calls import Calls
from worklore.client.running import Awaiting, Blocking


class Worklore(Calls, Blocking):
    """A client that blocks, and that threads may share.

    `url` and `key` default to WORKLORE_URL and WORKLORE_KEY. `timeout` is the seconds to wait for
    each answer. A failed request is sent up to `retries` more times, if that can do no harm.
    """


class AsyncWorklore(Calls, Awaiting):
    """`Worklore` for asyncio: await its methods, and read its lists with `async for`."""
