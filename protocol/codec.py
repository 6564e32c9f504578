"""Bytes to messages and back. What comes in is untrusted."""

import json
import reprlib
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import Any

import msgpack

from protocol import MESSAGE_BYTES, MESSAGE_DEPTH

Message = dict[str, Any]

# Below this size, not even a message of nothing but array headers can reserve much memory.
SMALL_BYTES = 256
KNOWN_ANSWERS = 4096  # a game has few moves, and a match few turns
TURN_ID = msgpack.packb("turn_id")
TOO_DEEP = f"sent a message that is nested more than {MESSAGE_DEPTH} levels deep"
EXTENSION = (
    "sent a msgpack ext value (often an undefined value or a date); "
    "send only maps, lists, text, numbers, booleans and nil"
)

_brief = reprlib.Repr()
_brief.maxlevel, _brief.maxdict, _brief.maxlist = 3, 8, 16
_brief.maxstring = _brief.maxother = 80


class ProtocolError(Exception):
    """The bot broke the protocol. The text completes "The bot ..." for its author."""


class AnsweredTwiceError(ProtocolError):
    """Its answers have fallen out of step, so some may have been played at the wrong turn."""

    def __init__(self, how: str) -> None:
        super().__init__(f"answered twice: {how}. Send exactly one answer to each message")


def quote(value: Any) -> str:
    """What a bot sent, short enough for a message."""
    text = _brief.repr(value)
    return text if len(text) <= 300 else text[:297] + "..."


def _as_plain(value: object) -> object:
    """A tuple, or a subclass of a plain type, as the type that msgpack takes it for."""
    return msgpack.unpackb(msgpack.packb(value), strict_map_key=False)


# Looking only for the exact types is a fifth quicker.
encode: Callable[[Message], bytes] = msgpack.Packer(strict_types=True, default=_as_plain).pack


def decode(data: bytes) -> Message:
    """The message or its move may be shared, so it must not be changed."""
    if len(data) > MESSAGE_BYTES:
        raise ProtocolError(f"sent {len(data):,} bytes; a message is at most {MESSAGE_BYTES:,}")
    if len(data) > SMALL_BYTES:
        return _decode(data)
    # An answer comes again and again, but for the number at its end. So each part is remembered.
    head, found, tail = data.rpartition(TURN_ID)
    if found and (move := _move_before_id(head)) and (number := _whole_number(tail)):
        return {"type": "move", "move": move, "turn_id": number}
    return _decode_remembered(data)


@lru_cache(KNOWN_ANSWERS)
def _move_before_id(head: bytes) -> Any:
    """None unless these are the very bytes with which a plain move begins."""
    with suppress(ProtocolError):
        move = _decode(first := head + TURN_ID + b"\1").get("move")
        if msgpack.packb({"type": "move", "move": move, "turn_id": 1}) == first:
            return move
    return None


@lru_cache(KNOWN_ANSWERS)
def _whole_number(data: bytes) -> int | None:
    with suppress(ValueError, TypeError, msgpack.UnpackException):
        return number if type(number := msgpack.unpackb(data)) is int else None
    return None


def _decode(data: bytes) -> Message:
    try:
        if len(data) > SMALL_BYTES:
            _check_complete(data)
        value = msgpack.unpackb(data, max_ext_len=0, unicode_errors="replace")
    except (ValueError, TypeError, msgpack.UnpackException) as error:
        raise ProtocolError(_unreadable(data, error)) from None
    if type(value) is dict and is_plain_move(value):
        return value  # nearly every message; `moves.resolve` tidies the move if it has to
    return _as_message(value)


_decode_remembered = lru_cache(KNOWN_ANSWERS)(_decode)


def is_plain_move(message: Message) -> bool:
    fields = 3 if type(message.get("turn_id")) is int else 2
    return len(message) == fields and message.get("type") == "move" and "move" in message


def encode_line(message: Message) -> bytes:
    return json.dumps(message, separators=(",", ":")).encode() + b"\n"


def decode_line(line: bytes) -> Message:
    if len(line) > MESSAGE_BYTES:
        raise ProtocolError(f"wrote a line of more than {MESSAGE_BYTES:,} bytes")
    try:
        value = json.loads(line.decode("utf-8-sig", errors="replace"))
    except RecursionError:
        raise ProtocolError(TOO_DEEP) from None
    except ValueError:
        cure = "standard output is for messages, so print to standard error"
        raise ProtocolError(f"wrote {quote(line[:200])}, which is not JSON; {cure}") from None
    return _as_message(value)


def _as_message(value: Any) -> Message:
    """A decoded value, checked, with the liberties that libraries take put right."""
    message = _tidy(value, MESSAGE_DEPTH)
    if not isinstance(message, dict):
        raise ProtocolError(f"sent {quote(message)}; a message is a map with a 'type'")
    return message


def tidy_move(move: Any) -> Any:
    return _tidy(move, MESSAGE_DEPTH - 1)


def _check_complete(data: bytes) -> None:
    """Walk the message without building it: `unpackb` reserves what each header promises."""
    walker = msgpack.Unpacker(max_buffer_size=MESSAGE_BYTES)
    walker.feed(data)
    walker.skip()


def _unreadable(data: bytes, error: Exception) -> str:
    if isinstance(error, msgpack.StackError):
        return TOO_DEEP
    if "max_ext_len" in str(error):
        return EXTENSION
    if "map key" in str(error):
        return "sent a map with a key that is not text"
    if data.lstrip().startswith(b'{"'):
        return f"sent JSON, {quote(data[:200])}; this transport takes msgpack"
    return f"sent {quote(data[:200])}, which is not exactly one msgpack value"


def _tidy(value: Any, levels: int) -> Any:
    kind = type(value)
    if kind is str:  # JSON can hold half a surrogate pair, which nothing could store
        return value if value.isascii() else value.encode(errors="replace").decode()
    if kind is int:
        return value
    if kind is dict or kind is list:
        if not levels:
            raise ProtocolError(TOO_DEEP)
        if kind is list:
            return [_tidy(item, levels - 1) for item in value]
        return {_tidy(key, 0): _tidy(item, levels - 1) for key, item in value.items()}
    if kind is bytes:
        return value.decode(errors="replace")
    if kind is float:
        return int(value) if value.is_integer() else value
    if kind is bool or value is None:
        return value
    raise ProtocolError(EXTENSION)
