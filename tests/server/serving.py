"""Helpers for tests of a real `arena serve`, on loopback."""

import json
import re
import subprocess
from http.client import HTTPConnection
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

from commanding import ARENA, wait_for, write

CONTEST = """
game = "seep"
bots = ["random", "greedy"]
sets = 2
sandbox = "auto"

[options]
deals = 1

[clock]
move_ms = 10000
start_ms = 60000

[contest]
title = "Winter cup"
"""


def contest_file(folder, more="", table_sets=2):
    return write(folder / "contest.toml", f"{CONTEST}table_sets = {table_sets}\n{more}")


class Answer(NamedTuple):
    status: int
    headers: dict
    text: str

    @property
    def json(self):
        return json.loads(self.text)


class Server:
    """Its folder has contest.toml, the contest in `cup`, and all that it printed."""

    def __init__(self, folder, *flags):
        self.folder, self.out, self._flags = folder, folder / "cup", flags
        self.port, self.process, self.organiser_key = 0, None, None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process and self.process.poll() is None:
            self.process.terminate()
            try:
                self.process.wait(60)
            finally:
                self.process.kill()

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def log(self):
        return (self.folder / "stderr").read_text()

    def launch(self):
        words = ("serve", "contest.toml", "--out", "cup", "--port", self.port, *self._flags)
        with (self.folder / "stdout").open("w") as out, (self.folder / "stderr").open("a") as err:
            command = [*ARENA, *map(str, words)]
            self.process = subprocess.Popen(command, cwd=self.folder, stdout=out, stderr=err)

    def start(self):
        def links():
            assert self.process.poll() is None, self.log
            return (text := (self.folder / "stdout").read_text()).count("\n") == 2 and text

        self.launch()
        self.printed = wait_for(links, 120)
        self.port = int(re.search(r"http://127.0.0.1:(\d+)", self.printed)[1])
        if key := re.search(r"/enter#(\S+)", self.printed):
            self.organiser_key = key[1]
        return self

    def stop(self, number):
        self.process.send_signal(number)
        return self.process.wait(60)

    def ask(self, method, path, key=None, form=None, body=None, headers=()):
        headers = dict(headers) | ({"Authorization": f"Bearer {key}"} if key else {})
        if form is not None:
            body = urlencode(form)
            headers["Content-Type"] = "application/x-www-form-urlencoded"
        connection = HTTPConnection("127.0.0.1", self.port, timeout=60)
        try:
            connection.request(method, path, body, headers)
            answer = connection.getresponse()
            return Answer(answer.status, dict(answer.headers), answer.read().decode())
        finally:
            connection.close()

    def get(self, path, key=None, **options):
        return self.ask("GET", path, key, **options)

    def organise(self, action, **form):
        answer = self.ask("POST", f"/organiser/{action}", self.organiser_key, form)
        assert answer.status in (200, 303), answer.text
        return answer

    def invite(self, *names):
        keys = re.findall(r"/enter#([^<]+)", self.organise("invite", names="\n".join(names)).text)
        return dict(zip(names, keys, strict=True))

    def upload(self, key, code, filename="bot.py"):
        path = "/api/submissions?" + urlencode({"filename": filename})
        return self.ask("POST", path, key, body=code.encode())

    def verdict(self, key, number):
        def decided():
            report = self.get(f"/api/submissions/{number}", key).json
            return report["status"] not in ("waiting", "checking") and report

        return wait_for(decided, 180)

    def enter(self, key, code, filename="bot.py"):
        """Uploads it, and gives its verdict."""
        answer = self.upload(key, code, filename)
        assert answer.status == 202, answer.text
        return self.verdict(key, answer.json["number"])

    def standings(self):
        return {row["bot"]: row for row in self.get("/api/standings").json["standings"]}

    def rated(self, *names):
        rows = self.standings()
        return all(rows.get(name, {}).get("rating") is not None for name in names)

    def phase(self):
        return self.get("/api/contest").json["phase"]

    def browser_of(self, key):
        """The headers and the token with which a browser that has opened the link sends a form."""
        entered = self.ask("POST", "/enter", form={"key": key})
        headers = {"Cookie": entered.headers["Set-Cookie"].partition(";")[0]}
        home = self.get(urlsplit(entered.headers["Location"]).path, headers=headers)
        return headers, re.search(r'name="token" value="(\w+)"', home.text)[1]
