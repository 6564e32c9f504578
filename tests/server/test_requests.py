"""Limits, refusals and the reverse proxy's headers, on one real server."""

import json
import re
import signal
import socket
import zipfile
from http.client import HTTPResponse

import pytest
from commanding import FIRST_MOVE, arena, wait_for, write
from serving import Server, contest_file

pytestmark = pytest.mark.slow
MIB = 2**20
LIMITS = """
join_code = "open sesame"
upload_mb = 1
uploads_per_hour = 2
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    contest_file(folder, LIMITS)
    with Server(folder, "--jobs", 1) as server:
        server.start().organise("pause")
        yield server
    assert "Traceback" not in server.log


@pytest.fixture
def key(server, request):
    (key,) = server.invite(request.node.name[-60:]).values()
    return key


@pytest.fixture
def submit(server, key, in_process, monkeypatch):
    monkeypatch.setenv("ARENA_KEY", key)
    return lambda bot, *more: in_process("submit", bot, "--to", server.url, *more)


def at(number):
    return {"X-Forwarded-For": f"127.2.0.{number}"}


def test_a_newcomer_has_pages_before_any_upload(server, key):
    name = server.get("/api/submissions", key).json["name"]
    for path in ("/", "/me", "/me/faults", f"/bot?name={name}", f"/sets?name={name}"):
        assert server.get(path, key).status == 200, path


@pytest.mark.parametrize(
    ("path", "status", "words"),
    [
        ("/nowhere", 404, "There is no page at this address."),
        ("/bot?name=%00%ff", 404, "Not found"),
        ("/bot", 404, "Not found"),
        ("/replays/" + "9" * 5000, 404, "Not found"),
        ("/sets?name=greedy&before=" + "9" * 30, 400, "must be a whole number"),
        ("/leave", 405, "does not take that kind of request"),
        ("/api/nowhere", 404, '{"error":'),
        ("/api/submissions", 401, "Authorization: Bearer KEY"),
    ],
    ids=range(8),
)
def test_a_bad_request_gets_a_clear_answer(server, path, status, words):
    answer = server.get(path)
    assert answer.status == status
    assert words in answer.text


def test_an_oversize_upload_is_refused_before_its_body_is_sent(server, key):
    for path, kind in (("/api/submissions?filename=a.py", "json"), ("/me/versions", "html")):
        with socket.create_connection(("127.0.0.1", server.port), 60) as line:
            head = f"POST {path} HTTP/1.1\r\nHost: x\r\nContent-Length: {10**10}\r\n"
            line.sendall(f"{head}Authorization: Bearer {key}\r\n\r\n".encode())
            with HTTPResponse(line) as answer:
                answer.begin()
                assert (answer.status, answer.headers["Connection"]) == (413, "close")
                assert kind in answer.headers["Content-Type"]
                assert b"An upload is at most 1 MiB." in answer.read()
    assert server.upload(key, "#" * (MIB + 1)).status == 413
    assert server.ask("POST", "/api/submissions", key, body=b"no name").status == 400
    assert server.get("/api/submissions", key).json["uploads"] == []


def test_wrong_keys_are_slowed_but_lock_nobody_out(server, key):
    answers = [server.get("/api/submissions", "wrong", headers=at(1)) for _ in range(21)]
    assert [each.status for each in answers] == [401] * 20 + [429]
    assert 0 < int(answers[-1].headers["Retry-After"]) <= 60
    assert server.ask("POST", "/enter", form={"key": "wrong"}, headers=at(1)).status == 429
    assert server.get("/api/submissions", key, headers=at(1)).status == 200
    assert server.get("/api/submissions", "wrong", headers=at(2)).status == 401


def test_the_join_code_cannot_be_found_by_trying(server):
    def join(name, code, address):
        return server.ask("POST", "/join", form={"name": name, "code": code}, headers=at(address))

    assert [join("greedy", "open sesame", 3).status for _ in range(11)] == [400] * 11
    assert [join("eve", "guess", 3).status for _ in range(11)] == [403] * 10 + [429]
    assert join("eve", "open sesame", 3).status == 429
    assert join("eve", " open sesame ", 4).status == 200
    assert [join("eve", "open sesame", 4).status for _ in range(60)] == [400] * 59 + [429]


def test_a_rivals_link_does_not_take_over_a_browser_unasked(server, key):
    cookie, token = server.browser_of(key)
    form = {"key": f"{server.url}/enter#{server.invite('rival')['rival']}", "token": token}
    asked = server.ask("POST", "/enter", form=form, headers=cookie)
    assert "another entrant" in asked.text
    assert "Set-Cookie" not in asked.headers
    switched = server.ask("POST", "/enter", form=form | {"switch": "yes"}, headers=cookie)
    assert "Set-Cookie" in switched.headers


def test_only_the_disqualified_see_why_and_they_cannot_upload(server):
    key = server.invite("cheat")["cheat"]
    server.enter(key, FIRST_MOVE)
    wait_for(lambda: "cheat" in server.get("/").text)  # the table is cached for a moment
    server.organise("disqualify", name="cheat", reason="<b>copied</b>")
    wait_for(lambda: "cheat" not in server.get("/").text)
    assert "&lt;b&gt;copied" in server.get("/me", key).text
    public = server.get("/bot?name=cheat").text
    assert ("Disqualified" in public, "copied" in public) == (True, False)
    assert server.upload(key, FIRST_MOVE).status == 409
    assert "Reinstate" in server.get("/organiser/entrant?name=cheat", server.organiser_key).text
    server.organise("reinstate", name="cheat")
    wait_for(lambda: "cheat" in server.standings())


def test_submit_prints_the_checklist_and_says_whether_the_bot_plays(submit, here):
    write("bot/bot.py", FIRST_MOVE)
    write("bot/.git/big", "#" * 2 * MIB)
    status, printed = submit("bot")
    assert status == 0
    assert " 1. ok     It unpacks to a bot" in printed.out
    assert "Version 1 passes.\nIt is now playing." in printed.out

    with zipfile.ZipFile("bad.zip", "w") as archive:
        archive.writestr("bot.py", "def move(turn):\n    raise ValueError('\\x1b[31m')")
    status, printed = submit("bad.zip")
    assert status == 1
    assert re.search(r"FAILED.*ValueError: \\x1b\[31m.*does not pass", printed.out, re.DOTALL)

    status, printed = submit("bot")
    assert (status, printed.out) == (1, "")
    assert "The limit is 2 uploads in an hour." in printed.err


def test_submit_explains_a_refusal(submit, server, here):
    (here / "big.zip").write_bytes(bytes(2 * MIB))
    for words, why in (
        (["big.zip"], "this contest takes at most 1 MiB"),
        ([write("a.py"), "--key", "wrong"], "That key is wrong"),
        (["a.py", "--to", f"{server.url}/rules"], "does not answer as a contest does"),
    ):
        status, printed = submit(*words)
        assert (status, printed.out) == (1, "")
        assert why in printed.err


def test_invite_works_while_it_serves_and_replaces_keys(server, in_process, refused, here):
    def invite(*words):
        status, printed = in_process("invite", server.out, *words, "--format", "json")
        assert status == 0, printed.err
        return json.loads(printed.out)

    (here / "class.csv").write_bytes("Id;Name\r\n1;Zoë\r\n2;=Doe, Jane\r\n".encode("utf-16"))
    made = invite("Alan", "--from", "class.csv")["entrants"]
    assert [server.get("/api/submissions", it["key"]).json["name"] for it in made] == [
        *("Alan", "Zoë", "=Doe, Jane")
    ]
    assert made[0]["link"] == f"{server.url}/enter#{made[0]['key']}"
    assert "Alan" in refused("invite", server.out, "Barbara", "Alan")
    (new,) = invite("Alan", "--replace")["entrants"]
    assert [server.get("/me", it["key"]).status for it in (made[0], new)] == [401, 200]
    assert "'=Doe" in in_process("invite", server.out, "=Doe", "--format", "csv")[1].out

    old, server.organiser_key = server.organiser_key, invite("--organiser")["organiser"]["key"]
    assert [server.get("/organiser", it).status for it in (old, server.organiser_key)] == [401, 200]


def test_a_taken_port_is_refused_before_a_folder_is_made(server, refused, here):
    words = ("serve", contest_file(here), "--out", "cup", "--port", server.port)
    assert "Address already in use. Choose another --port." in refused(*words)
    assert not (here / "cup").exists()


def test_a_backup_is_served_behind_a_proxy_under_a_path(server, key, here):
    server.upload(key, FIRST_MOVE, "kept.py")
    arena("backup", server.out, "cup")
    contest_file(here, f'{LIMITS}url = "https://cup.example/winter"')
    proxy = {"X-Forwarded-Proto": "https", "X-Forwarded-Host": "cup.example"}
    with Server(here, "--jobs", 1) as copy:
        assert "https://cup.example/winter/ (listening at" in copy.start().printed
        assert copy.verdict(key, 1)["filename"] == "kept.py"
        headers = proxy | {"Origin": "https://cup.example"}
        entered = copy.ask("POST", "/winter/enter", form={"key": key}, headers=headers)
        assert entered.headers["Location"] == "/winter/me"
        flags = set(entered.headers["Set-Cookie"].split("; "))
        assert flags >= {"Secure", "HttpOnly", "SameSite=Lax", "Path=/winter"}
        for path in ("/winter/me", "/me"):  # some proxies take the path off
            page = copy.get(path, key, headers=proxy).text
            assert all(x.startswith("/winter/") for x in re.findall('(?:href|src)="(/.*?)"', page))
            assert "--to https://cup.example/winter<" in page
        assert copy.stop(signal.SIGINT) == 0
