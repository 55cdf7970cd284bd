"""The conversation so far, and as much of it as a model's window holds."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from pydantic import BaseModel, ConfigDict
from pydantic_ai.messages import (
    ModelMessage,
    ModelRequest,
    ModelRequestPart,
    ModelResponse,
    ToolCallPart,
    ToolReturnPart,
    UserPromptPart,
)

from worklore.agents.quoting import quote

_FRAME = 12
"""Tokens that a provider puts around each message."""
_SHORTEST_RESULT = 200
_DROPPED = "\n({} earlier turns no longer fit, and were left out.)"


class Result(BaseModel):
    value: Any
    failed: bool = False


class Turn(BaseModel):
    """A reply of the model, and what it was told in return."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    reply: ModelResponse
    results: dict[int, Result] = {}
    """By the position of the call, since some providers repeat their ids."""
    feedback: str | None = None

    @property
    def calls(self) -> list[ToolCallPart]:
        return self.reply.tool_calls

    def messages(self, most: int | None) -> list[ModelMessage]:
        parts: list[ModelRequestPart] = [
            ToolReturnPart(
                call.tool_name,
                quote(self.results[at].value, most),
                call.tool_call_id,
                outcome="failed" if self.results[at].failed else "success",
            )
            for at, call in enumerate(self.calls)
        ]
        parts += [UserPromptPart(self.feedback)] if self.feedback else []
        return [self.reply, ModelRequest(parts)] if self.reply.parts else [ModelRequest(parts)]


class History(BaseModel):
    plan: list[str] = []
    attempts: int = 0
    turns: list[Turn] = []


@cache
def _tokenizer() -> Any:
    import bpe_openai  # slow to load, and most conversations are too short to need counting

    return bpe_openai.get_encoding("o200k_base")


def count_tokens(text: str) -> int:
    step = 8_000  # the tokenizer has a limit on what it takes at once
    pieces = (text[at : at + step] for at in range(0, len(text), step))
    return sum(len(_tokenizer().encode_ordinary(piece)) for piece in pieces)


def count_bytes(text: str) -> int:
    """No tokenizer makes more tokens than this."""
    return len(text.encode(errors="replace"))


def size(fixed: str, messages: Sequence[ModelMessage], count: Callable[[str], int]) -> int:
    parts = (part for message in messages for part in message.parts)
    texts = (
        part.tool_name + part.args_as_json_str()
        if isinstance(part, ToolCallPart)
        else str(getattr(part, "content", ""))
        for part in parts
    )
    return count(fixed) + sum(count(text) + _FRAME for text in texts)


def conversation(
    opening: str, turns: Sequence[Turn], most: int | None = None
) -> list[ModelMessage]:
    later = [message for turn in turns for message in turn.messages(most)]
    return [ModelRequest([UserPromptPart(opening)]), *later]


def fit(fixed: str, opening: str, turns: Sequence[Turn], room: int) -> list[ModelMessage] | None:
    """Within `room` tokens: older results are cut first, then the oldest turns go, and the latest
    results are cut last. The opening is never cut, so None if even that does not fit."""

    def cost(messages: Sequence[ModelMessage], beside: str = "") -> int:
        return size(beside, messages, count_tokens)

    whole = conversation(opening, turns)
    if cost(whole, fixed) <= room:
        return whole
    left = room - cost(conversation(opening + _DROPPED, ()), fixed) - 2
    if not turns or cost(latest := turns[-1].messages(_SHORTEST_RESULT)) > left:
        return None
    # The latest results leave a quarter of the room to the turns before them, if there are any.
    share = left * 3 // 4 if len(turns) > 1 else left
    most = share * 8
    while most > _SHORTEST_RESULT:
        if cost(longer := turns[-1].messages(most)) <= share:
            latest = longer
            break
        most = most * 3 // 4
    left -= cost(latest)
    kept = [latest]
    for turn in reversed(turns[:-1]):
        versions = (turn.messages(most) for most in (left, _SHORTEST_RESULT))
        if (shown := next((one for one in versions if cost(one) <= left), None)) is None:
            break
        kept.append(shown)
        left -= cost(shown)
    note = _DROPPED.format(len(turns) - len(kept)) if len(kept) < len(turns) else ""
    return conversation(opening + note, ()) + [one for turn in reversed(kept) for one in turn]
