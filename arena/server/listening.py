"""The socket, and waitress on it."""

import errno
import logging
import os
import socket
from typing import Any
from urllib.parse import urlsplit

from flask import Flask
from waitress.channel import HTTPChannel
from waitress.server import BaseWSGIServer, create_server
from waitress.task import ErrorTask, Task, WSGITask
from waitress.utilities import RequestEntityTooLarge

from arena.errors import InputError
from arena.spelling import argument

THREADS = 8
MOST_CONNECTIONS = 500
IDLE_SECONDS = 30
MOST_HEADER_BYTES = 32 * 1024


def bound_socket(host: str, port: int) -> socket.socket:
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, *_, address = min(found, key=lambda each: each[0] != socket.AF_INET)
        return socket.create_server(address, family=family)
    except (socket.gaierror, UnicodeError):
        raise InputError(
            f"{argument('host', host)}: there is no such address. "
            "Give one of this machine's, such as 127.0.0.1."
        ) from None
    except OSError as error:
        number = error.errno or errno.EINVAL
        flag = argument("host" if number == errno.EADDRNOTAVAIL else "port")
        raise InputError(
            f"Cannot listen on {host}, port {port}: {os.strerror(number)}. Choose another {flag}."
        ) from None


def local_address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    if host in ("0.0.0.0", "::"):
        return f"http://{socket.gethostname()}:{port}"
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def web_server(app: Flask, listener: socket.socket, url: str, proxy: str) -> BaseWSGIServer:
    """Only a `proxy` at that address is believed about who a request is from."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a line for each busy moment
    server = create_server(
        app,
        sockets=[listener],
        threads=THREADS,
        ident="arena",
        url_prefix=urlsplit(url).path,
        trusted_proxy=proxy,
        trusted_proxy_headers={"x-forwarded-for", "x-forwarded-host", "x-forwarded-proto"},
        connection_limit=MOST_CONNECTIONS,
        asyncore_use_poll=True,
        channel_timeout=IDLE_SECONDS,
        cleanup_interval=IDLE_SECONDS // 3,
        max_request_header_size=MOST_HEADER_BYTES,
        max_request_body_size=app.config["MAX_CONTENT_LENGTH"] + 1,
        recv_bytes=65_536,
        log_socket_errors=False,
    )
    assert isinstance(server, BaseWSGIServer)
    server.channel_class = _Channel
    return server


def _refusal(channel: HTTPChannel, request: Any) -> Task:
    """Waitress stops reading an oversize body. The app then refuses it, in its own words."""
    if not isinstance(request.error, RequestEntityTooLarge):
        return ErrorTask(channel, request)
    length = max(request.content_length, request.body_bytes_received)
    request.headers.update(CONNECTION="close", CONTENT_LENGTH=str(length))
    return WSGITask(channel, request)


class _Channel(HTTPChannel):
    error_task_class = staticmethod(_refusal)  # type: ignore[assignment]
