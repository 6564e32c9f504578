"""The arena's end of a bot's standard input and output, for the `stdio` transport."""

import contextlib
import os
import select
from typing import Any

from arena.hosting.channel import QUICK_MS, Channel
from protocol import MESSAGE_BYTES, codec, messages
from protocol.codec import AnsweredTwiceError, Message, ProtocolError, quote


class StdioChannel(Channel):
    """Nothing here blocks, so a bot that stops reading or writing only runs out of time."""

    encode = staticmethod(codec.encode_line)

    def __init__(self) -> None:
        bot_reads, self._to_bot = os.pipe()
        self._from_bot, bot_writes = os.pipe()
        self.bot_ends = (bot_reads, bot_writes)
        self._open = [self._to_bot, self._from_bot, bot_reads, bot_writes]
        os.set_blocking(self._to_bot, False)
        os.set_blocking(self._from_bot, False)
        self._poller = select.poll()
        self._poller.register(self._from_bot, select.POLLIN)
        self._unsent = self._unread = b""
        self._greeted = False

    def pollables(self) -> list[Any]:
        return [self._from_bot]

    def send(self, data: bytes) -> None:
        if self._unsent:
            raise ProtocolError("answered a message that it had not read")
        if early := self.receive(wait=False):
            raise AnsweredTwiceError(f"it sent {quote(early)} when it had not been asked")
        self._unsent = data
        self._flush()

    def receive(self, wait: bool) -> Message | None:
        self._flush()
        if b"\n" not in self._unread and self._poller.poll(QUICK_MS if wait else 0):
            self._unread = (self._unread + os.read(self._from_bot, MESSAGE_BYTES)).lstrip()
        line, newline, rest = self._unread.partition(b"\n")
        if not newline and len(line) <= MESSAGE_BYTES + 1:
            return None
        self._unread = rest.lstrip()
        message = codec.decode_line(line.rstrip())
        if not self._greeted:
            messages.read_hello(message, token=None)
            self._greeted = True
        return message

    def close(self) -> None:
        while self._open:
            os.close(self._open.pop())

    def _flush(self) -> None:
        if self._unsent:
            with contextlib.suppress(BlockingIOError):
                self._unsent = self._unsent[os.write(self._to_bot, self._unsent) :]
