"""Measures the real `arena serve`, over HTTP on loopback. Run it on a machine that is idle.

    python benchmarks/contest.py [first] [interval] [pages] [rush]

first, interval  A quick Python bot is uploaded to a ladder of 200 entrants, each barely rated.
pages            2,000 versions and a million matches are stored, and pages are read as it plays.
rush             200 uploads come in a minute, with 50 readers, while bots play near their clocks.

A ladder's past is made up, and stored through the engine's own functions. Its bots are real.
"""

import argparse
import gc
import http.client
import json
import random
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from statistics import quantiles
from typing import Any

import psutil
from contest_past import BOT, make_past

from arena.api.contest import invite, stored_sets

FILE = """
game = "seep"
bots = {house}
[options]
players = 2
deals = 1
[clock]
move_ms = {move_ms}
bank_ms = {bank_ms}
"""
# It works for a share of its clock, by processor time, so that a stolen core makes it late.
THINKER = """
import time
def move(turn):
    until = time.process_time() + {seconds} * (turn.random.random() < 0.1)
    while time.process_time() < until:
        pass
    return 0
"""


class Server:
    def __init__(self, port: int, process: psutil.Process) -> None:
        self.port, self._process = port, process

    def ask(self, path: str, key: str = "", body: bytes | None = None) -> tuple[int, bytes]:
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        try:
            connection.request("GET" if body is None else "POST", path, body, headers)
            answer = connection.getresponse()
            return answer.status, answer.read()
        finally:
            connection.close()

    def json(self, path: str, key: str = "") -> Any:
        status, body = self.ask(path, key)
        assert status == 200, (path, status, body[:200])
        return json.loads(body)

    def upload(self, key: str, code: str) -> bool:
        return self.ask("/api/submissions?filename=bot.py", key, code.encode())[0] == 202

    def matches(self) -> int:
        return int(self.json("/api/standings")["matches"])

    def megabytes(self) -> tuple[float, float]:
        """The server's own, and with the arena's workers and every bot. Shared pages count once."""
        total = 0
        for child in self._process.children(recursive=True):
            try:
                total += child.memory_full_info().pss
            except psutil.Error:
                continue
        own = self._process.memory_info().rss
        return own / 1e6, (own + total) / 1e6


@contextmanager
def serving(home: Path) -> Iterator[Server]:
    words = [sys.executable, "-m", "arena", "serve", "cup.toml", "--out", "cup", "--port", "0"]
    with subprocess.Popen(words, cwd=home, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            found = re.search(r"127\.0\.0\.1:(\d+)", process.stdout.readline())
            assert found, "the server did not start"
            yield Server(int(found[1]), psutil.Process(process.pid))
        finally:
            process.terminate()


def write_file(home: Path, house: list[str], move_ms: int = 1000, bank_ms: int = 5000) -> Path:
    (home / "cup.toml").write_text(FILE.format(house=house, move_ms=move_ms, bank_ms=bank_ms))
    return home / "cup.toml"


def wait_until(condition: Callable[[], object], seconds: float = 900) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never came to that"
        time.sleep(0.25)


def wait_for_play(server: Server) -> None:
    before = server.matches()
    wait_until(lambda: server.matches() > before)


def report(what: str, figure: str, target: str, met: bool) -> None:
    print(f"{what:<46}{figure:>28}   {target:<18}{'met' if met else 'MISSED'}", flush=True)


def percentile_95(seconds: list[float]) -> float:
    return 1000 * quantiles(seconds, n=20)[-1]


def newcomer(home: Path, to_interval: bool) -> None:
    make_past(write_file(home, []), home / "cup", 200, generations=1, matches=4000)
    with serving(home) as server:
        (new,) = invite(home / "cup", ["newcomer"]).entrants
        wait_for_play(server)
        began = time.monotonic()
        assert server.upload(new.key, BOT.format(mark="new"))

        def row() -> dict[str, Any]:
            rows = server.json("/api/standings")["standings"]
            return next((row for row in rows if row["bot"] == new.name), defaultdict(lambda: None))

        wait_until(lambda: row()["rating"] is not None)
        took = time.monotonic() - began
        report("Upload to first rating, among 200", f"{took:.1f} s", "under 30 s", took < 30)
        if to_interval:
            wait_until(lambda: (now := row())["low"] and now["high"] - now["low"] <= 100)
            took = time.monotonic() - began
            figure = f"{took:.1f} s, {row()['sets']} sets"
            report("To an interval of 50 Elo either way", figure, "under 180 s", took < 180)


def pages(home: Path, matches: int, seconds: float) -> None:
    """Four readers, each of whom asks for another page every half second."""
    keys = make_past(write_file(home, []), home / "cup", 200, generations=10, matches=matches)
    began, times, memory = time.monotonic(), defaultdict[str, list[float]](list), []
    with serving(home) as server:
        print(f"The server started in {time.monotonic() - began:.1f} s.")
        wait_for_play(server)
        before, end = server.matches(), time.monotonic() + seconds

        def read() -> None:
            while time.monotonic() < end:
                name = random.choice(list(keys))
                pages = ["/", "/api/standings", "/bot?name={0}", "/sets?name={0}&lost=1", "/me"]
                page = random.choice([*pages, "/replays/{1}", "/me/faults", "/rules"])
                path = page.format(name, random.randint(1, matches // 2))
                asked = time.monotonic()
                status, _ = server.ask(path, keys[name] if "/me" in page else "")
                times[page].append(time.monotonic() - asked)
                assert status == 200, (path, status)
                time.sleep(random.random())

        with ThreadPoolExecutor(4) as threads:
            readers = [threads.submit(read) for _ in range(4)]
            while time.monotonic() < end:
                time.sleep(seconds / 12)
                memory.append(server.megabytes())
            for reader in readers:
                reader.result()
        print(f"It held {before:,} matches, and played {server.matches() - before:,} meanwhile.")
    for page, each in [*sorted(times.items()), ("all", [t for ts in times.values() for t in ts])]:
        slow = percentile_95(each)
        report(f"95% of {len(each)}: {page}", f"{slow:.0f} ms", "under 200 ms", slow < 200)
    own, whole = ([sample[n] for sample in memory] for n in (0, 1))
    half = len(own) // 2
    figure = f"{max(own[:half]):.0f} then {max(own[half:]):.0f} MB"
    report("The server's memory, by halves", figure, "under 500 MB", max(own) < 500)
    report("With its workers and bots", f"{max(whole):.0f} MB", "under 500 MB", max(whole) < 500)


def rush(home: Path, uploads: int, share: float) -> None:
    """Two house bots use that share of a 500 ms clock with no bank. Readers ask once a second."""
    (home / "thinker.py").write_text(THINKER.format(seconds=share / 2))
    write_file(home, ["a=thinker.py", "b=thinker.py", "random", "greedy"], 500, 0)
    with serving(home) as server:
        invited = invite(home / "cup", [f"p{n}" for n in range(uploads)]).entrants
        # On a busy machine those two fail their checks, as the server then says.
        wait_until(lambda: len(server.json("/api/standings")["standings"]) == 4, seconds=90)
        over, times, began = threading.Event(), list[float](), time.time()

        def read() -> None:
            while not over.wait(2 * random.random()):
                asked = time.monotonic()
                page = random.choice(["/", "/api/standings", "/bot?name=a"])
                assert server.ask(page)[0] == 200
                times.append(time.monotonic() - asked)

        def send(number: int) -> bool:
            time.sleep(max(0, began + 60 * number / uploads - time.time()))
            return server.upload(invited[number].key, BOT.format(mark=number))

        with ThreadPoolExecutor(50) as readers, ThreadPoolExecutor(20) as senders:
            reading = [readers.submit(read) for _ in range(50)]
            try:
                taken = sum(senders.map(send, range(uploads)))
            finally:
                over.set()
            ended = time.time()
            for reader in reading:
                reader.result()

        def status(key: str) -> str:
            return str(server.json("/api/submissions/1", key)["status"])

        for each in invited:
            wait_until(lambda: status(each.key) not in ("waiting", "checking"))  # noqa: B023
        checked, verdicts = time.time() - began, Counter(status(each.key) for each in invited)
    sets = list(stored_sets(home / "cup"))
    during = [each for each in sets if began < each.at < ended]
    tight = sum(any(side.name in ("a", "b") for side in each.sides) for each in during)
    faults = sum(side.faults for each in sets for side in each.sides)
    figure = f"{taken} taken, {verdicts['playing']} playing"
    report(f"{uploads} uploads in a minute", figure, "none lost", verdicts["playing"] == uploads)
    report("Faults in all its sets", f"{faults} in {len(sets)}", "none", not faults and tight > 0)
    print(f"In that minute: {len(during)} sets, {tight} with a bot near its clock;", end=" ")
    print(f"95% of {len(times)} pages in {percentile_95(times):.0f} ms.")
    print(f"The last verdict came {checked:.0f} s after the first upload.")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("rows", nargs="*", help="first, interval, pages or rush; by default all")
    parser.add_argument("--matches", type=int, default=1_000_000, help="stored, for pages")
    parser.add_argument("--seconds", type=float, default=60, help="of reading, for pages")
    parser.add_argument("--uploads", type=int, default=200, help="for rush")
    parser.add_argument("--share", type=float, default=0.6, help="of a bot's clock, for rush")
    given = parser.parse_args()
    gc.disable()  # it slows the making of a past, and would pause the readers
    rows: dict[str, Callable[[Path], None]] = {
        "first": lambda home: newcomer(home, to_interval=False),
        "interval": lambda home: newcomer(home, to_interval=True),
        "pages": lambda home: pages(home, given.matches, given.seconds),
        "rush": lambda home: rush(home, given.uploads, given.share),
    }
    if unknown := set(given.rows) - rows.keys():
        parser.error(f"there is no row {min(unknown)}")
    for row in given.rows or ["interval", "pages", "rush"]:
        with tempfile.TemporaryDirectory(prefix="arena-bench-") as home:
            rows[row](Path(home))


if __name__ == "__main__":
    main()
