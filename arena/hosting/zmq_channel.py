"""The arena's end of one bot's ZeroMQ connection."""

import secrets
import socket
import struct
from contextlib import suppress
from pathlib import Path

import zmq
import zmq.backend

from arena.hosting import own_memory
from arena.hosting.channel import QUICK_MS, Channel
from protocol import MESSAGE_BYTES, TOKEN_VARIABLE, codec, messages
from protocol.codec import Message, ProtocolError

# libzmq drops the connection on a larger frame. Up to here, the fault can give the size.
FRAME_BYTES = 16 * MESSAGE_BYTES
QUEUED_MESSAGES = 4
MOST_FRAMES = 8
MOST_BUFFERED_BYTES = 32 * 2**20
MOST_PUBLIC_CONNECTIONS = 16
# Plain integers and the compiled methods: the enums and wrappers cost a tenth of a round trip.
MORE, NO_WAIT = int(zmq.SNDMORE), int(zmq.NOBLOCK)
_send = zmq.backend.Socket.send
SECOND_CONNECTION = "opened a second connection; keep to one socket"


class ZmqChannel(Channel):
    """A ROUTER socket, not REP, so that it can tell the bot from anyone else who connects.

    A `public` one can be reached by others, so a stray message is not the bot's fault.
    """

    encode = staticmethod(codec.encode)

    def __init__(self, public: bool, token: str | None = None) -> None:
        self._token = token or secrets.token_hex(16)
        self._public = public
        self._envelope: list[bytes] = []
        self._connection: int | None = None
        self._connections = self._buffered = 0
        context: zmq.SyncContext = zmq.SyncContext.instance()
        self._socket = context.socket(zmq.ROUTER)
        self._socket.linger = 0
        self._socket.rcvtimeo = QUICK_MS
        self._socket.rcvhwm = QUEUED_MESSAGES
        self._socket.maxmsgsize = FRAME_BYTES
        news = f"inproc://{secrets.token_hex(8)}"
        self._socket.monitor(news, zmq.EVENT_ACCEPTED | zmq.EVENT_DISCONNECTED)
        self._monitor = context.socket(zmq.PAIR)
        self._monitor.rcvhwm = 0  # a full monitor would block libzmq for every bot
        self._monitor.connect(news)

    def bind_ipc(self, path: Path) -> None:
        self._socket.bind(f"ipc://{path}")
        path.chmod(0o666)  # the bot may be another user; the folder keeps all others out

    def adopt_tcp(self, listener: int) -> None:
        """libzmq closes the listening socket in the end."""
        adopted = socket.socket(fileno=listener)
        adopted.setblocking(False)
        port = adopted.getsockname()[1]
        self._socket.setsockopt(zmq.USE_FD, adopted.detach())
        self._socket.bind(f"tcp://127.0.0.1:{port}")

    def variables(self) -> dict[str, str]:
        return {TOKEN_VARIABLE: self._token}

    def pollables(self) -> list[zmq.Socket[bytes]]:
        return [self._socket, self._monitor]

    def send(self, data: bytes) -> None:
        if not self._public:  # its one connection has just finished a message
            self._buffered = 0
        for frame in self._envelope:
            _send(self._socket, frame, MORE)
        _send(self._socket, data)

    def receive(self, wait: bool) -> Message | None:
        recv = self._socket.recv
        try:
            frames = [recv(0 if wait else NO_WAIT)]
        except zmq.Again:
            return None
        if not self._envelope:
            return self._receive_hello(frames[0])
        # A ROUTER gives the sender and at least one frame. Uncopied, each says if more follow.
        while (frame := recv(0, False)).more and len(frames) < MOST_FRAMES:
            frames.append(frame.bytes)
        data = frame.bytes
        if frames == self._envelope:
            return codec.decode(data)
        if frames[0] == self._envelope[0]:  # some libraries number their requests
            self._envelope = _envelope_of(frames)
            return codec.decode(data)
        if not self._public or len(frames) >= MOST_FRAMES:
            raise ProtocolError(SECOND_CONNECTION)
        return None

    def disconnected(self) -> bool:
        closed = False
        while self._monitor.poll(0):
            # Read by hand, since pyzmq's helper for it imports all of asyncio.
            event, connection = struct.unpack("=hi", self._monitor.recv_multipart()[0])
            if event == zmq.EVENT_ACCEPTED:
                self._connections += 1
                if self._connections > (MOST_PUBLIC_CONNECTIONS if self._public else 1):
                    raise ProtocolError(SECOND_CONNECTION)
            elif not self._public:
                return True  # before its library connects again
            else:
                self._connections -= 1
                closed |= connection == self._connection
        return closed

    def count_growth(self, grown_bytes: int) -> None:
        self._buffered = max(0, self._buffered + grown_bytes)
        if self._buffered > MOST_BUFFERED_BYTES:
            raise ProtocolError("sent frames without end; a message is one frame")

    def close(self) -> None:
        if not self._socket.closed:
            self._socket.disable_monitor()
            self._monitor.close(linger=0)
            self._socket.close()
        own_memory.release_freed()

    def _receive_hello(self, sender: bytes) -> Message | None:
        frames = [self._socket.recv(copy=False)]
        while frames[-1].more and len(frames) < MOST_FRAMES:
            frames.append(self._socket.recv(copy=False))
        try:
            envelope = _envelope_of([sender, *(frame.bytes for frame in frames[:-1])])
            message = codec.decode(frames[-1].bytes)
            messages.read_hello(message, self._token)
        except ProtocolError as error:
            if not self._public or frames[-1].more:
                raise
            self.stray = str(error)
            return None
        self._envelope = envelope
        with suppress(zmq.ZMQError):  # a peer with the old wire format, as JeroMQ 0.3, has none
            self._connection = int(frames[-1].get(zmq.SRCFD))
        return message


def _envelope_of(frames: list[bytes]) -> list[bytes]:
    """The frames before a message's last must end with the empty one that a REQ socket adds."""
    if b"" not in frames:
        raise ProtocolError("sent a message with no envelope; its socket must be of type REQ")
    if frames.index(b"") < len(frames) - 1 or len(frames) >= MOST_FRAMES:
        raise ProtocolError("sent several frames; a message is one frame")
    return frames
