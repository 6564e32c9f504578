"""What a bot prints, kept within a fixed size."""

from collections import deque

PIECE_BYTES = 4096
MOST_MARKS = 100_000


class Log:
    """Keeps the beginning and the end, and marks the gap.

    They are kept in pieces, as a write is on a bot's clock and must not copy what came before.
    """

    def __init__(self, most_bytes: int) -> None:
        self._half = most_bytes // 2
        self.clear()

    def clear(self) -> None:
        self._head: deque[bytes] = deque()
        self._tail: deque[bytes] = deque()
        self._written = self._tail_bytes = 0

    @property
    def held_bytes(self) -> int:
        return min(self._written, self._half) + self._tail_bytes

    def write(self, data: bytes) -> None:
        room = max(0, self._half - self._written)
        self._written += len(data)
        _append(self._head, data[:room])
        _append(self._tail, rest := data[room:])
        self._tail_bytes += len(rest)
        while self._tail and self._tail_bytes - len(self._tail[0]) >= self._half:
            self._tail_bytes -= len(self._tail.popleft())

    def text(self) -> str:
        head, tail = b"".join(self._head), b"".join(self._tail)[-self._half :]
        cut = self._written - len(head) - len(tail)
        gap = f"\n[... {cut:,} bytes cut ...]\n".encode() if cut else b""
        text = (head + gap + tail).decode(errors="replace")
        # The mark for a bad byte takes three, which would treble the size of a binary log.
        return text.replace("\ufffd", "?") if text.count("\ufffd") > MOST_MARKS else text


def _append(pieces: deque[bytes], data: bytes) -> None:
    if pieces and len(pieces[-1]) + len(data) <= PIECE_BYTES:
        pieces[-1] += data
    elif data:
        pieces.append(data)
