"""`arena report --private`: each entry gets all that is its own, and nothing of another's."""

import base64
import csv
import re
import shutil
import unicodedata
import zlib
from pathlib import Path

import pytest
from browsing import MARKUP_NAME, alter, embedded, everything_in
from commanding import ONE_DEAL, arena, write
from playwright.sync_api import expect

from arena.reports.web.site import own_files
from arena.reports.web.site.naming import folder_of
from arena.runs.folder import reading

HOME = Path("private")
TELLTALE = """
TURNS = [0] * 3  # code-{0}
def move(turn):
    print("log-{0}")
    turn.note("note-{0}")
    TURNS[turn.seat] += 1
    if TURNS[turn.seat] == 3:
        return {{"do": "move-{0}"}}
    if TURNS[turn.seat] == 5:
        raise ValueError("crash-{0}")
    return 0
"""
SECRETS = {"ann": "Q1x", "Ann": "Q2x", "../bo": "Q3x"}


def rows_of(path):
    return list(csv.DictReader(Path(path).read_text().splitlines()))


def every_byte(folder):
    """With what the replays hold compressed."""
    text = everything_in(folder)
    packed = re.findall(r'"packed":"([^"]*)"', text)
    return "\n".join([text, *(zlib.decompress(base64.b64decode(it)).decode() for it in packed)])


@pytest.fixture(scope="module")
def telltales(tmp_path_factory):
    """Three bots at one table, each with its secret in all that it writes and is given."""
    folder, words = tmp_path_factory.mktemp("telltales"), []
    for name, secret in SECRETS.items():
        path = write(folder / f"file-{secret}.py", TELLTALE.format(secret))
        words += [f"{name}={path}", "--param", f"{name}.key=param-{secret}"]
    terms = ("--option", "players=3", "--on-fault", "substitute", "--seed", "sesame", "--sets", 2)
    arena("run", "swoop", *words, *ONE_DEAL, *terms, "--out", folder / "run")
    return folder / "run"


@pytest.mark.slow
@pytest.mark.parametrize("flags", [(), ("--anonymous",), ("--out", "site", "--logs")], ids=str)
def test_a_folder_has_its_own_secrets_and_no_others(telltales, here, command, flags):
    run = shutil.copytree(telltales, here / "run")
    alter(run, "UPDATE seeds SET revealed = 1")
    command("report", run, "--private", HOME, "--replays", 9, *flags)
    with reading(run) as stored:
        digests = {bot.name: bot.digest for bot in stored.store.bots().values()}
        seeds = {record.seed for _, record in stored.records()}
    seeds = ["sesame", *(s.hex() for s in seeds), *(base64.b64encode(s).decode() for s in seeds)]
    folders = {row["bot"]: HOME / row["folder"] for row in rows_of(HOME / "entries.csv")}
    assert folders.keys() == SECRETS.keys()
    for name, folder in folders.items():
        text, own = every_byte(folder), SECRETS[name]
        assert set(re.findall(r"(?<=-)Q\dx", text)) == {own}
        assert all(f"{kind}-{own}" in text for kind in ("log", "note", "move", "crash", "param"))
        assert all(f"{kind}-{own}" in every_byte(folder / "replays") for kind in ("log", "note"))
        assert "sent a move that the rules do not allow" in every_byte(folder / "replays")
        others = [digest[:12] for bot, digest in digests.items() if bot != name]
        assert not [word for word in (*seeds, *others, str(here), "code-Q") if word in text]


def test_the_files_hold_every_match_and_each_link_stays_in_the_folder(run, command):
    command("report", run, "--private", HOME)
    listed = command("replay", run, "--bot", "mallory", "--format", "csv").out.splitlines()
    results = {row["match"]: row["result"] for row in csv.DictReader(listed)}
    assert {row["match"]: row["result"] for row in rows_of(HOME / "mallory/matches.csv")} == results
    assert [row["match"] for row in rows_of(HOME / "mallory/faults.csv")] == sorted(results)
    assert (HOME / "mallory/logs.txt").read_text().count("=== t") == len(results) == 12
    chatty = HOME / folder_of(MARKUP_NAME)
    assert rows_of(chatty / "notes.csv") and "\x1b" not in everything_in(chatty)
    assert not re.search("LOGGED|NOTED|I am mallory", every_byte(HOME / "gwendolyn"))
    for path in chatty.rglob("*.html"):
        for address in re.findall(r'(?:href|src)="(?!data:)([^"#]+)', path.read_text()):
            target = (path.parent / address).resolve()
            assert target.is_file() and target.is_relative_to(chatty.resolve())
    assert HOME.stat().st_mode & 0o077 == 0


def test_cards_that_are_still_to_be_played_are_held_back(run, command):
    for table in ("matches", "results", "faults"):
        alter(run, f"DELETE FROM {table} WHERE rotation = 2 AND set_number <= 2")
    alter(run, "DELETE FROM notes WHERE name = 'digest'")
    command("report", run, "--private", HOME, "--replays", 9)
    assert set(re.findall(r"\bt\ds([1-3])r\d", everything_in(HOME))) == {"3"}
    alter(run, """REPLACE INTO settings VALUES ('cards', '"common"')""")
    command("report", run, "--private", HOME)
    assert not re.search(r"\bt\ds[1-3]|LOGGED|NOTED", everything_in(HOME))


def test_with_pseudonyms_an_entrant_learns_only_their_own(run, command):
    command("report", run, "--private", HOME, "--out", "site", "--anonymous", "--key", "who.csv")
    who = {row["bot"]: row["pseudonym"] for row in rows_of("who.csv")}
    text = every_byte(HOME / "gwendolyn")
    assert who["gwendolyn"] in text and who["mallory"] in text
    assert not re.search(r"mallory|zorro|\bt\ds[1-3]", text)
    assert "I am mallory" in (HOME / "mallory/index.html").read_text()


def test_writing_again_replaces_only_what_the_arena_wrote(run, command):
    words = ("report", run, "--private", HOME, "--replays")
    command(*words, 1)
    mine = [write(HOME / path, "mine") for path in ("todo.txt", "x/y", "gwendolyn/letter.txt")]
    alter(run, "UPDATE bots SET active = 0 WHERE name = 'mallory'")
    alter(run, "UPDATE tables SET active = 0 WHERE id > 1")
    command(*words, 0)
    assert not (HOME / "mallory").exists() and not list(HOME.glob("*/replays"))
    assert len(rows_of(HOME / "gwendolyn/matches.csv")) == 6
    assert all(path.read_text() == "mine" for path in mine)


def test_a_failed_update_leaves_the_earlier_folders(run, command, refused):
    command("report", run, "--private", HOME, "--replays", 0)
    before = everything_in(HOME)
    alter(run, "UPDATE matches SET record = x'00' WHERE table_id = 1")
    assert "damaged" in refused("report", run, "--private", HOME)
    assert everything_in(HOME) == before


def test_a_long_file_is_cut_short_and_says_so(run, command, monkeypatch):
    monkeypatch.setattr(own_files, "MOST_BYTES", 1000)
    monkeypatch.setattr(own_files, "PIECE_BYTES", 100)
    assert "cuts short" in command("report", run, "--private", HOME, "--replays", 0).err
    assert 500 < (HOME / "mallory/faults.csv").stat().st_size <= 1000
    assert len(rows_of(HOME / "mallory/matches.csv")) == 12
    assert "cut short" in (HOME / "mallory/index.html").read_text()


def test_any_name_gives_a_safe_folder_of_its_own():
    names = ["ann", "Ann", "../ann", ".", "..", "-rf", "con", "entries.csv", ".arena-private"]
    names += ["zoë", "zoe\u0308", "straße", "strasse", "\u0131", "i", "日本", "語" * 64, "a b"]
    names.append(folder_of("Ann"))
    folders = [folder_of(name) for name in names]
    alike = {unicodedata.normalize("NFKC", folder).upper().casefold() for folder in folders}
    assert len(alike) == len(names) and "con" not in folders
    assert all(re.fullmatch(r"\w[\w-]*", it) and len(it.encode()) < 200 for it in folders)
    assert {"ann", "zoë", "日本"} < set(folders)


@pytest.mark.parametrize(
    ("words", "cure"),
    [
        ([], "Name a folder"),
        (["--private", "run"], "holds other files"),
        (["--private", "notes.txt"], "--private: notes.txt is a file"),
        (["--private", "notes.txt/p"], "--private: cannot write"),
        (["--private", "site"], "would be published"),
        (["--private", "site/p"], "would be published"),
        (["--private", "new/p", "--out", "new"], "overlap"),
        (["--private", "new", "--out", "new/site"], "overlap"),
        (["--out", "taken"], "is not a report"),
        (["--private", "taken"], "did not write it"),
        (["--private", "linked"], "did not write it"),
        (["--private", "p", "--anonymous", "--key", "p/mallory/who.csv"], "would be published"),
    ],
)
def test_bad_input_changes_nothing(run, here, refused, words, cure):
    for path in ("notes.txt", "site/.arena-report", "taken/mallory/index.html", "x/.arena-entry"):
        write(path, "mine")
    for home in ("taken", "linked"):
        write(f"{home}/.arena-private", "")
    Path("linked/mallory").symlink_to(here / "x")
    before = sorted(here.rglob("*"))
    assert cure in refused("report", run, *words)
    assert sorted(here.rglob("*")) == before


@pytest.mark.slow
def test_a_folder_works_wherever_it_is_moved(run, here, command, page):
    command("report", run, "--private", HOME)
    moved = Path(shutil.move(HOME / "mallory", here / "sent"))
    page.set_viewport_size({"width": 390, "height": 700})
    page.goto((moved / "index.html").as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    page.click("#faults a")
    expect(page.locator("#detail")).to_contain_text("LOGGED by the cheat")
    assert len(embedded(page.content())["matches"]) == 2
    page.get_by_role("link", name="Your entry").click()
    expect(page.locator("h1")).to_have_text("mallory")
