"""Asking a model, inside its window and the invocation's limits."""

import asyncio
import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from pydantic_ai.direct import model_request
from pydantic_ai.exceptions import (
    ModelContextWindowExceededError,
    ModelRequestTimeout,
    ModelTimeoutError,
)
from pydantic_ai.messages import ModelMessage, ModelResponse
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.settings import ModelSettings

from worklore.agents import history
from worklore.agents.history import Turn
from worklore.agents.outcomes import Reason, Stopped
from worklore.agents.quoting import as_json
from worklore.agents.work import Work

_UNKNOWN_WINDOW = 32_000
_ANSWER = 8_192
_MARGIN = 1.25
"""How many tokens a model is assumed to make of one of ours, until it has said otherwise."""


class TooLarge(Stopped):
    def __init__(self, window: int, excess: int) -> None:
        super().__init__(
            Reason.WINDOW,
            f"The context, the input and an answer do not fit a window of {window:,} tokens. "
            "Split the input, or use a model with a larger window.",
        )
        self.excess = excess


@dataclass
class Completer:
    work: Work
    model: Model
    settings: ModelSettings
    timeout: float
    given_window: int | None = None
    _ratio: float = field(default=_MARGIN, init=False)

    async def complete(
        self, parameters: ModelRequestParameters, opening: str, turns: Sequence[Turn] = ()
    ) -> ModelResponse:
        try:
            return await self._complete(parameters, opening, turns)
        except ModelContextWindowExceededError:  # its tokenizer is hungrier than was assumed
            self._ratio *= 2
        try:
            return await self._complete(parameters, opening, turns)
        except ModelContextWindowExceededError:
            raise TooLarge(self._window, 0) from None

    @property
    def _window(self) -> int:
        return self.given_window or self.model.context_window or _UNKNOWN_WINDOW

    async def _complete(
        self, parameters: ModelRequestParameters, opening: str, turns: Sequence[Turn]
    ) -> ModelResponse:
        work, fixed = self.work, _fixed_text(parameters)
        answer = self.settings.get("max_tokens") or min(_ANSWER, self._window // 4)
        messages = history.conversation(opening, turns)
        bound = history.size(fixed, messages, history.count_bytes)
        if bound * self._ratio / _MARGIN + answer <= min(self._window, work.tokens_left):
            return await self._request(messages, parameters, answer)

        room = int((self._window - answer) / self._ratio)
        if (fitted := history.fit(fixed, opening, turns, room)) is None:
            least = history.conversation(opening, turns[-1:], 0)
            raise TooLarge(self._window, history.size(fixed, least, history.count_tokens) - room)
        counted = history.size(fixed, fitted, history.count_tokens)
        if (affordable := work.tokens_left - int(counted * self._ratio)) <= 0:
            raise Stopped(Reason.TOKENS)
        reply = await self._request(fitted, parameters, min(answer, affordable))
        self._ratio = max(self._ratio, 1.05 * reply.usage.input_tokens / counted)
        return reply

    async def _request(
        self, messages: list[ModelMessage], parameters: ModelRequestParameters, answer: int
    ) -> ModelResponse:
        work, started = self.work, time.perf_counter()
        settings: ModelSettings = {**self.settings, "max_tokens": answer}
        try:
            async with asyncio.timeout(self.timeout):
                reply = await model_request(
                    self.model,
                    messages,
                    model_settings=settings,
                    model_request_parameters=parameters,
                )
        except (TimeoutError, ModelTimeoutError, ModelRequestTimeout) as error:
            raise Stopped(Reason.TIMEOUT, "The model did not answer in time.") from error
        except ModelContextWindowExceededError:
            raise
        except Exception as error:  # each provider's SDK has errors of its own
            raise Stopped(Reason.PROVIDER, f"The model's provider failed: {error}") from error
        finally:
            work.record.model_ms += (time.perf_counter() - started) * 1000
        # A server that reports no usage must not make the limit on tokens void.
        usage, count = reply.usage, history.count_tokens
        work.input_tokens += usage.input_tokens or history.size(
            _fixed_text(parameters), messages, count
        )
        work.output_tokens += usage.output_tokens or history.size("", [reply], count)
        return reply


def _fixed_text(parameters: ModelRequestParameters) -> str:
    tools = [[t.name, t.description, t.parameters_json_schema] for t in parameters.function_tools]
    return "".join(part.content for part in parameters.instruction_parts or ()) + as_json(tools)
