"""JSON and JSON Lines, streamed as records. A record's own shape says what it is."""

from collections.abc import Iterator
from typing import Any, BinaryIO

import ijson

from worklore.readers import chats, items, limits, memories, streams
from worklore.readers.pieces import Options, Piece, TooLarge, Unreadable, shown

_CHUNK = 65_536
_LISTS = ("results", "memories", "items", "conversations")
"""A list under one of these names holds the records, as in mem0's `{"results": [...]}`."""


def read(file: BinaryIO, options: Options) -> Iterator[Piece]:
    transcript = chats.Transcript(options)
    previous = 0
    for count, (line, values) in enumerate(_Records(file, options), 1):
        # In a file that is all one line, the line says little.
        position = f"line {line}" if line != previous else f"line {line}, record {count}"
        previous = line
        if not isinstance(values, dict):
            message = f'Expected an object such as {{"text": "..."}}, not {shown(values)}.'
            raise Unreadable(message, position)
        names = set(map(items.folded, values))
        record = items.Record(values, position, options)
        if options.text_columns:
            yield items.item(record)
        elif "memory" in names:
            yield memories.from_mem0(record)
        elif "entitytype" in names or "relationtype" in names:
            yield from memories.from_mcp(record)
        elif "messages" in names:
            yield from transcript.conversation(record)
        elif chats.is_message(values):
            yield from transcript.message(record)
        else:
            yield items.item(record)
    transcript.finish()


class _Records:
    """Top-level values, or the members of top-level lists, each with the line that it starts on."""

    def __init__(self, file: BinaryIO, options: Options) -> None:
        self._chunks = streams.chunks(file, options, _CHUNK)
        self._events = self._parse()
        self._line = 1
        self._start = 0
        """The first line of the record being read, if there is one."""
        self._size = 0

    def __iter__(self) -> Iterator[tuple[int, Any]]:
        for event, value in self._events:
            if event == "start_array":
                yield from self._members()
            elif event == "start_map":
                yield from self._object()
            else:
                yield self._line, value
            self._start = self._size = 0

    def _members(self) -> Iterator[tuple[int, Any]]:
        self._start = 0
        for event, value in self._events:
            if event == "end_array":
                return
            self._start = self._line
            yield self._line, self._value(event, value)
            self._start = self._size = 0

    def _object(self) -> Iterator[tuple[int, Any]]:
        start = self._start = self._line
        values, wrapper = {}, False
        for event, name in self._events:
            if event == "end_map":
                break
            event, value = next(self._events)
            if event == "start_array" and name in _LISTS and "text" not in values:
                wrapper = True
                yield from self._members()
            else:
                values[name] = self._value(event, value)
        if not wrapper:
            yield start, values

    def _value(self, event: str, value: Any) -> Any:
        builder, depth = ijson.ObjectBuilder(), 0
        while True:
            builder.event(event, value)
            depth += event.startswith("start_") - event.startswith("end_")
            if not depth:
                return builder.value
            if depth > limits.JSON_DEPTH:
                message = f"It nests more than {limits.JSON_DEPTH} deep. Flatten it."
                raise TooLarge(message, f"line {self._line}")
            event, value = next(self._events)

    def _parse(self) -> Iterator[tuple[str, Any]]:
        events = ijson.sendable_list()
        parser = ijson.basic_parse_coro(events, multiple_values=True, use_float=True)
        empty = True
        try:
            for line, chunk in self._chunks:
                self._line = line
                self._size += len(chunk)
                if self._size > limits.RECORD_CHARACTERS:
                    raise TooLarge(
                        f"A record has more than {limits.RECORD_CHARACTERS:,} characters. Write "
                        "one message or item on each line.",
                        f"line {self._start or self._line}",
                    )
                empty = empty and not chunk.strip()
                if chunk:
                    parser.send(chunk.encode())
                yield from events
                events.clear()
            if not empty:
                parser.close()
                yield from events
        except (ijson.JSONError, UnicodeError) as error:
            cause = str(error).partition("\n")[0].rstrip(".")
            began = self._start not in (0, self._line)
            within = f", in the record that starts on line {self._start}" if began else ""
            raise Unreadable(
                f"This is not JSON{within} ({cause}). From Python, write it with json.dump.",
                f"line {self._line}",
            ) from None
