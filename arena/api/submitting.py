"""Sends a bot to a contest's server, and waits for its verdict."""

import ipaddress
import json
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib import request as http
from urllib.error import HTTPError
from urllib.parse import urlencode, urlsplit

from arena.api.links import ENTER, key_in
from arena.api.packing import packed
from arena.checking.checklist import Check, Checklist
from arena.errors import ArenaError, InputError
from arena.intake.limits import MIB
from arena.json_form import Json, JsonForm
from arena.progress import Reporter
from arena.spelling import argument
from arena.text import count, shorten

KEY_VARIABLE = "ARENA_KEY"
UNDECIDED = ("waiting", "checking")
ANSWER_SECONDS = 120
OUTAGE_SECONDS = 120
"""How long a server may be away, as for a restart, once it has the upload."""
LONGEST_PAUSE = 3.0
MOST_ANSWER_BYTES = 8 * MIB


@dataclass(frozen=True)
class Verdict(JsonForm):
    version: int
    status: str
    problem: str
    checks: list[Check]
    notes: list[str]
    log: str
    page: str

    @property
    def checklist(self) -> Checklist:
        return Checklist(f"Version {self.version}", self.checks)


class UnreachableError(ArenaError):
    """The server gave no answer, or its proxy answered for it."""


def submit(bot: Path, to: str, key: str | None, reporter: Reporter) -> Verdict:
    server = _Server(to, key)
    name, data = packed(bot)
    if server.is_in_the_clear:
        reporter.warn(f"{server.url} is not HTTPS, so your key and code can be read on the way.")
    with server.understood():
        # Asked first, as a server hangs up on an upload that is too large.
        if len(data) > (most := server.ask("contest")["upload_bytes"]):
            raise ArenaError(
                f"{bot} is {len(data) / MIB:,.1f} MiB as sent, and this contest takes at most "
                f"{most // MIB} MiB. Hand in only what the bot needs."
            )
        query = urlencode({"filename": name}, errors="replace")
        try:
            report = server.ask(f"submissions?{query}", data)
        except UnreachableError as error:
            raise ArenaError(f"{error} Send it again, unless {server.url}/me lists it.") from None
        number = int(report["number"])
        ahead = f", behind {count(report['ahead'], 'other')}" if report["ahead"] else ""
        reporter.say(
            f"Stored as version {number} of {report['bot']}. Waiting for its check{ahead}."
        )
        page = f"{server.url}/me/versions/{number}"
        try:
            report = _decided(server, number)
        except UnreachableError as error:
            raise ArenaError(f"{error} The upload is safe: its verdict will be at {page}") from None
        checks = [
            Check(str(each["title"]), each["passed"], str(each["detail"]), str(each["log"]))
            for each in report["checks"]
        ]
        status, problem, log = (str(report[field]) for field in ("status", "problem", "log"))
        return Verdict(number, status, problem, checks, [*map(str, report["notes"])], log, page)


def _decided(server: "_Server", number: int) -> Json:
    pause, heard = 0.2, time.monotonic()
    while True:
        time.sleep(pause)
        pause = min(pause * 1.3, LONGEST_PAUSE)
        try:
            if (report := server.ask(f"submissions/{number}"))["status"] not in UNDECIDED:
                return report
            heard = time.monotonic()
        except UnreachableError:
            if time.monotonic() - heard > OUTAGE_SECONDS:
                raise


class _NoRedirects(http.HTTPRedirectHandler):
    """A redirect would take the key to an address that the user did not name."""

    def redirect_request(self, *_: Any) -> None:
        return None


class _Server:
    def __init__(self, to: str, key: str | None) -> None:
        address, _, key_of_link = to.strip().partition("#")
        self.url = address.rstrip("/").removesuffix(ENTER)
        scheme, host = _scheme_and_host(self.url)
        self._key = key_in(key or key_of_link)
        if not self._key:
            raise InputError(
                f"Give your key with {argument('key')}, or in the variable {KEY_VARIABLE}. "
                "It is what follows the # in your private link."
            )
        if key_of_link and key_of_link != self._key:
            raise InputError(
                f"The link has one key, and {argument('key')} or {KEY_VARIABLE} has another. "
                "Give only one."
            )
        if not (self._key.isascii() and self._key.isprintable()):
            raise InputError("The key has a character that no key has. Copy it again.")
        is_local = _is_local(host)
        self.is_in_the_clear = scheme == "http" and not is_local
        self._opener = http.build_opener(_NoRedirects, http.ProxyHandler({} if is_local else None))

    def ask(self, path: str, data: bytes | None = None) -> Json:
        headers = {"Authorization": f"Bearer {self._key}", "User-Agent": "arena"}
        headers |= {} if data is None else {"Content-Type": "application/octet-stream"}
        question = http.Request(f"{self.url}/api/{path}", data, headers)
        try:
            with self._opener.open(question, timeout=ANSWER_SECONDS) as answer:
                found: Json = json.loads(answer.read(MOST_ANSWER_BYTES))
                return found
        except HTTPError as error:
            with error:
                raise self._refusal(error) from None
        except (OSError, HTTPException) as error:
            cause = getattr(error, "reason", error)
            why = str(getattr(cause, "strerror", None) or cause).rstrip(".")
            raise UnreachableError(f"{self.url} does not answer: {why}.") from None

    @contextmanager
    def understood(self) -> Iterator[None]:
        try:
            yield
        except (ValueError, KeyError, TypeError, RecursionError):
            raise self._not_a_contest() from None

    def _refusal(self, error: HTTPError) -> ArenaError:
        kind = UnreachableError if error.code >= 500 else ArenaError
        with suppress(ValueError, KeyError, TypeError, OSError, HTTPException):
            return kind(shorten(str(json.loads(error.read(MOST_ANSWER_BYTES))["error"]), 2000))
        if moved := error.headers.get("Location"):
            place = shorten(moved.partition("/api/")[0], 200)
            return kind(f"{self.url} has moved to {place}. If you trust that, send it there.")
        if error.code == 404:
            return self._not_a_contest()
        return kind(f"{self.url} answered {error.code} {error.reason}. Tell the organiser.")

    def _not_a_contest(self) -> ArenaError:
        return ArenaError(
            f"{self.url} does not answer as a contest does. "
            f"Give {argument('to')} the address of its front page."
        )


def _scheme_and_host(url: str) -> tuple[str, str]:
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return parts.scheme, parts.hostname
    raise InputError(
        f"{argument('to', url)}: give the contest's whole address, such as https://cup.example.org"
    )


def _is_local(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"
