"""Transcripts in OpenAI's and Anthropic's message shapes: one piece for each turn."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from hashlib import blake2b
from typing import Any

from worklore.readers import cells
from worklore.readers.items import Record
from worklore.readers.pieces import Options, Owner, Piece, Unreadable, shown

_SPEAKING = ("user", "assistant")
# Instructions and tool traffic are the program's own, and often hold its secrets.
_SILENT = ("system", "developer", "tool", "function")
_SILENT_ITEMS = ("function_call", "function_call_output", "reasoning")


def is_message(values: Mapping[str, Any]) -> bool:
    """The Responses API lists calls and reasoning beside its messages, with no role."""
    return "text" not in values and ("role" in values or values.get("type") in _SILENT_ITEMS)


@dataclass
class _Conversation:
    name: str | None = None
    owner: Owner | None = None
    turns: int = 0


class Transcript:
    """Messages that stand alone in a file are one conversation, and each `messages` is another."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._loose = _Conversation("conversation")
        self._openings: Counter[str] = Counter()
        self._silent = 0

    def message(self, record: Record) -> Iterator[Piece]:
        return self._turn(self._loose, record)

    def conversation(self, record: Record) -> Iterator[Piece]:
        name = record.take(cells.text, "id", "conversationid", "threadid", "sessionid")
        conversation = _Conversation(name, _owner(record))
        for number, message in enumerate(record.take(_objects, "messages") or (), 1):
            position = f"{record.position}, message {number}"
            yield from self._turn(conversation, Record(message, position, self._options))

    def finish(self) -> None:
        if self._silent:
            self._options.note(f"Left out {self._silent:,} system, tool or textless messages.")

    def _turn(self, conversation: _Conversation, message: Record) -> Iterator[Piece]:
        role = (message.take(cells.text, "role") or "").casefold()
        if role not in _SPEAKING + _SILENT and message.take(str, "type") not in _SILENT_ITEMS:
            raise Unreadable(
                f"The role is {shown(role)}. Use user, assistant, system or tool.", message.position
            )
        said = message.take(_said, "content") if role in _SPEAKING else None
        if not said:
            self._silent += 1
            return
        text = f"{message.take(cells.text, 'name') or role}: {said}"
        conversation.name = conversation.name or self._named_after(text)
        conversation.turns += 1
        owner = _owner(message) or conversation.owner
        conversation.owner = owner  # the replies to a user are that user's too
        section = f"{conversation.name}, turn {conversation.turns}"
        yield Piece(
            text,
            message.position,
            section,
            id=section,
            thread=conversation.name,
            metadata={"role": role},
            observed_at=message.moment("timestamp", "createdat", "createtime", "created"),
            owner=owner,
        )

    def _named_after(self, opening: str) -> str:
        """A name that holds when the conversation grows, or others are put before it."""
        name = f"conversation {blake2b(opening.encode(), digest_size=4).hexdigest()}"
        self._openings[name] += 1
        return name if self._openings[name] == 1 else f"{name}-{self._openings[name]}"


def _owner(record: Record) -> Owner | None:
    user = record.take(cells.text, "userid", "user")
    return Owner(user) if user else None


def _objects(value: Any) -> list[dict[str, Any]]:
    if not (isinstance(value, list) and all(isinstance(one, dict) for one in value)):
        raise ValueError("must be a list of objects")
    return value


def _said(content: Any) -> str:
    if not isinstance(content, list):
        return cells.text(content)
    # Images, tool calls, their results and thinking each keep their content under another name.
    texts = (block.get("text") for block in _objects(content))
    return "\n".join(cells.text(text) for text in texts if not cells.blank(text))
