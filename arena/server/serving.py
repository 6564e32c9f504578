"""A contest and its web server, from their start to a clean stop."""

import _thread
import ipaddress
import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from arena.api.contest import Contest, open_contest
from arena.api.links import private_link
from arena.errors import ArenaError, InputError
from arena.progress import Reporter
from arena.server.app import create_app
from arena.server.listening import bound_socket, local_address, web_server
from arena.server.rendering import compile_templates
from arena.spelling import argument, call

WATCH_SECONDS = 0.5
SWITCH_SECONDS = 0.001
"""While the ladder computes, a page waits this long for Python's lock after each of its queries."""


def serve(
    file: Path,
    out: Path,
    host: str,
    port: int,
    proxy: str,
    reporter: Reporter,
    show: Callable[[str], None],
    **arguments: Any,
) -> None:
    """Until Ctrl-C. The port comes first, so that a taken one costs no start-up."""
    _check_proxy(proxy)
    with (
        suppress(KeyboardInterrupt),
        bound_socket(host, port) as listener,
        open_contest(file, out=out, **arguments) as contest,
    ):
        local = local_address(listener)
        url = (contest.about.rules.url or local).rstrip("/")
        contest.set_url(url)
        compile_templates()
        sys.setswitchinterval(SWITCH_SECONDS)
        server = web_server(create_app(contest), listener, url, proxy)
        if not (ipaddress.ip_address(listener.getsockname()[0]).is_loopback or "https:" in url):
            reporter.warn("keys and code will cross the network unencrypted. Put HTTPS in front.")
        show(f"The contest:   {url}/" + f" (listening at {local})" * (url != local))
        show(f"The organiser: {_organisers_way_in(contest, url, out)}")
        reporter.say("Ctrl-C stops it, and the same command goes on.")
        stopped = threading.Event()
        threading.Thread(target=_watch, args=(contest, stopped), daemon=True).start()
        try:
            server.run()
        finally:
            stopped.set()
            server.close()
        if crash := contest.crash():
            cause = str(crash).rstrip(".") or type(crash).__name__
            raise ArenaError(f"the contest has stopped: {cause}. The same command goes on.")
    reporter.say("Stopped.")


def _check_proxy(proxy: str) -> None:
    try:
        ipaddress.ip_address(proxy)
    except ValueError:
        raise InputError(
            f"{argument('proxy', proxy)}: give the IP address that the reverse proxy connects "
            "from, such as 127.0.0.1."
        ) from None


def _organisers_way_in(contest: Contest, url: str, out: Path) -> str:
    """Only a key's hash is stored, so it is shown once, and never to systemd's journal."""
    is_logged = "JOURNAL_STREAM" in os.environ and not sys.stdout.isatty()
    if contest.has_organiser_key() or is_logged:
        return f"{url}/organiser (for a new private link: {call('invite', out, organiser=True)})"
    return f"{private_link(url, contest.new_organiser_key())} (private, and shown only now)"


def _watch(contest: Contest, stopped: threading.Event) -> None:
    while not stopped.wait(WATCH_SECONDS):
        if contest.crash():
            _thread.interrupt_main()  # which is how waitress is stopped
            return
