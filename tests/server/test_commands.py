"""The commands, until they reach a server; and the small parts of the server."""

import io
import socket
import sys
import zipfile
from pathlib import Path

import pytest
from commanding import FIRST_MOVE, write
from werkzeug.exceptions import TooManyRequests

from arena.api.contest import views
from arena.api.name_list import names_in
from arena.api.packing import packed
from arena.errors import InputError
from arena.server.charts import rating_chart
from arena.server.fragments import Fragments
from arena.server.throttle import Throttle, visitor_at

NAMES = ["Zoë", "Doe, Jane", "Team 7"]


def listed(data, column=None):
    Path("names.csv").write_bytes(data)
    return names_in(Path("names.csv"), column)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        'Zoë\n"Doe, Jane"\nTeam 7',
        ' Zoë\xa0\r\n\r\n"Doe, Jane",,\r\n,,\r\nTeam 7\t\r\n',
        'Zoë\r"Doe, Jane"\rTeam 7\r',
        'Name\nZoë\n"Doe, Jane"\nTeam 7\n',
        "Class 3\n\nid;NAME;mail\n1;Zoë;z@x\n;;\n2;Doe, Jane;\n3;Team 7;\n",
        "name\tmail\nZoë\tz@x\nDoe, Jane\t\nTeam 7\t\n",
    ],
    ids=range(6),
)
def test_a_list_of_names_reads_however_it_was_saved(here, text, encoding):
    assert listed(text.encode(encoding)) == NAMES


@pytest.mark.parametrize(
    ("data", "why"),
    [
        (b"ada\ngrace,grace@example.org", "line 2: this looks like several columns"),
        (b'"ada","ada@example.org"', "line 1: this looks like several columns"),
        (b"Team\nada", "line 1: this looks like a header"),
        (b"ada\n\nADA", "line 3: ADA is on line 1 too"),
        (b"id,name\n1,ada\n2,", "line 3: the row has no name"),
        (b"name\n", "lists no names"),
        (b"", "lists no names"),
        (b"PK\x03\x04 a workbook", "is not plain text"),
        (b"a\n" * 2**20, "is over 1 MiB"),
    ],
    ids=range(9),
)
def test_a_doubtful_list_is_refused(here, data, why):
    with pytest.raises(InputError, match=why):
        listed(data)


def test_another_column_can_hold_the_names(here):
    assert listed(b"Name,Team\nAda,Turing\n", "team") == ["Turing"]


def members(path):
    with zipfile.ZipFile(io.BytesIO(packed(Path(path)).data)) as archive:
        return {each.filename: each.external_attr >> 16 & 0o111 for each in archive.infolist()}


def test_an_upload_has_what_the_bot_needs_and_no_more(here):
    write("bot/main.py", f"import helper\n{FIRST_MOVE}")
    for name in ("helper.py", "diary.py", ".git/config", "venv/pyvenv.cfg", "venv/lib.py"):
        write(f"bot/{name}", "")
    write("bot/run", "").chmod(0o755)
    assert members("bot") == {"diary.py": 0, "helper.py": 0, "main.py": 0, "run": 0o111}
    assert set(members("bot/main.py")) == {"main.py", "helper.py", "bot.toml"}
    assert packed(write("alone.py")) == ("alone.py", FIRST_MOVE.encode())
    (here / "bot" / "link").symlink_to("../alone.py")
    with pytest.raises(InputError, match="outside the submission"):
        packed(Path("bot"))


@pytest.fixture
def closed_port():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


def test_submit_needs_no_extra_and_says_what_is_wrong(
    refused, in_process, closed_port, monkeypatch
):
    monkeypatch.delenv("ARENA_KEY", raising=False)
    for name in ("flask", "waitress", "werkzeug", "arena.server"):
        monkeypatch.setitem(sys.modules, name, None)
    monkeypatch.delitem(sys.modules, "arena.api.submitting", raising=False)
    bot, to = write("bot.py"), ("--to", closed_port)
    assert "ARENA_KEY" in refused("submit", bot, *to)
    assert "whole address" in refused("submit", bot, "--to", "file:///etc", "--key", "k")
    assert "No such file" in refused("submit", "none.py", *to, "--key", "k")
    assert "Give only one" in refused("submit", bot, "--to", f"{closed_port}/enter#a", "--key", "b")
    status, printed = in_process("submit", bot, "--to", f"{closed_port}/enter#the-key")
    assert (status, printed.err) == (
        1,
        f"Error: {closed_port} does not answer: Connection refused.\n",
    )
    assert "'.[server]'" in refused("serve", "contest.toml", "--out", "cup")


def test_invite_and_serve_refuse_what_is_unclear(refused):
    assert "Name someone" in refused("invite", "cup")
    assert "add --from" in refused("invite", "cup", write("class.csv", "ada"))
    assert "takes no names" in refused("invite", "cup", "ada", "--organiser")
    assert "cup" in refused("invite", "cup", "ada")
    assert "--proxy '*'" in refused("serve", "contest.toml", "--out", "cup", "--proxy", "*")


def test_a_throttle_opens_again_after_its_period():
    now = 0
    throttle = Throttle("tries", 2, 60, lambda: now)
    throttle.take("a")
    now = 50
    throttle.take("a")
    throttle.take("b")
    with pytest.raises(TooManyRequests, match=r"too many tries\. Try again in 10 seconds"):
        throttle.take("a")
    now = 60
    throttle.take("a")


def test_one_ipv6_network_is_one_visitor():
    assert visitor_at("2001:db8::1") == visitor_at("2001:db8::2") != visitor_at("2001:db8:1::1")
    assert visitor_at("::ffff:192.0.2.1") == visitor_at("192.0.2.1") != visitor_at("192.0.2.2")


def test_fragments_are_kept_while_fresh_and_while_there_is_room():
    fragments = Fragments(seconds=3600, most_characters=8)
    assert [fragments.get(key, lambda: "old!") for key in "aba"] == ["old!"] * 3
    assert [fragments.get(key, lambda: "new!") for key in "cab"] == ["new!", "old!", "new!"]
    stale = Fragments(seconds=0)
    assert [stale.get("a", text.strip) for text in ("old", "new")] == ["old", "new"]


def test_a_wild_first_interval_does_not_flatten_a_chart():
    points = [views.RatingAt(10, 1, 1500, -6000, 9000), views.RatingAt(20, 1, 1520, 1460, 1580)]
    chart = rating_chart({"ada": points})
    assert (chart.axis.ticks[0], chart.axis.ticks[-1]) == (1450, 1600)
    assert chart.lines[0].points == "0.0,66.7 100.0,53.3"
    assert rating_chart({"ada": points[:1], "grace": []}) is None
