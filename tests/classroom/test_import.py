import struct
import tarfile
import zipfile
from dataclasses import replace

import pytest
from commanding import ONE_DEAL, arena, by_bot, run_json, strict_json, write
from downloads import CLASS, CODE, STARTER, canvas, moodle, tarred, zipped

from arena.hosting.manifest import read_manifest
from arena.intake.expectations import Expectations
from arena.intake.importing import import_submissions
from arena.intake.roster import read_roster

BOT = CODE["first"]


def take(source, out):
    return {row.entrant.id: row for row in import_submissions(source, out, Expectations(), print)}


def one(here, data):
    (here / "in").mkdir()
    (here / "in/entry.zip").write_bytes(data)
    return take(here / "in", here / "out")["entry"].entrant


@pytest.mark.slow
@pytest.mark.parametrize("platform", [canvas, moodle])
def test_every_student_gets_their_verdict(here, platform):
    write("starter.py", STARTER)
    write("a.toml", 'game = "seep"\n[submission]\nstarter = "starter.py"\n')
    flags = ("--out", "class", "--assignment", "a.toml", "--format", "json")
    printed = strict_json(arena("import", platform(here)[0], *flags).stdout)
    rows = {row["id"]: row for row in printed["entrants"]}
    assert {id: (row["verdict"], row["late"]) for id, row in rows.items()} == {
        s.id: (s.verdict, s.late and platform is canvas) for s in CLASS
    }
    assert [id for id, row in rows.items() if row["untouched_starter"]] == ["4010"]
    assert rows["4011"]["same_as"] == [rows["4012"]["bot"]]
    assert "syntax error on line 1" in rows["4019"]["reason"]
    ready = {entrant.folder for entrant in read_roster(here / "class") if entrant.ready}
    assert {path.name for path in (here / "class").glob("[!.]*")} == ready
    assert not list(here.rglob("escaped.py"))


def test_an_imported_folder_plays_as_it_is(here):
    take(canvas(here, [CLASS[i] for i in (3, 14, 16, 18, 25)])[0], here / "class")
    rows = by_bot(run_json("seep", "class/*", "--sets", 1, *ONE_DEAL, "--jobs", 1))
    assert {bot: list(row["faults"]) for bot, row in rows.items()} == {
        "student04-4004": [],
        "student15-4015": ["crash"],
        "student17-4017": ["illegal"],
    }


def test_importing_again_loses_nothing(here):
    out, download = here / "class", canvas(here, [CLASS[0], CLASS[18]])[0]
    take(download, out)
    write(out / ".not-ready/student19-4019/bot.py", BOT)
    again = take(download, out)
    assert (again["4001"].change, again["4019"].entrant.verdict) == ("unchanged", "ready")
    assert take(download, out)["4019"].change == "unchanged"
    newer = replace(CLASS[18], files={"bot.py": CODE["captures"]})
    smaller = take(canvas(here, [newer])[0], out)
    assert (smaller["4001"].change, smaller["4019"].change) == ("kept", "updated")
    assert (out / "student19-4019/bot.py").read_text() == CODE["captures"]
    assert (out / ".replaced/student19-4019/1/bot.py").read_text() == BOT


def test_an_unrelated_folder_is_refused(here, refused):
    write("mine/thesis.txt")
    assert "not imported" in refused("import", canvas(here, CLASS[:1])[0], "--out", "mine")


def lying_zip():
    data = bytearray(zipped({"bot.py": bytes(2**20)}))
    struct.pack_into("<I", data, data.index(b"PK\x01\x02") + 24, 10)
    return bytes(data)


HOSTILE = {
    "damaged": lying_zip(),
    "unusual method": zipped({"bot.py": BOT}, zipfile.ZIP_BZIP2),
    "device": tarred({"bot.py": BOT}, type=tarfile.CHRTYPE),
    "is a link": tarred({"bot.py": BOT}, type=tarfile.LNKTYPE, linkname="../x"),
    "folders deep": zipped({"a/" * 50 + "bot.py": BOT}),
    "nested": zipped({"a.zip": zipped({"b.zip": zipped({"c.zip": zipped({"bot.py": BOT})})})}),
    "clash": zipped({"bot.py": BOT, "bot.py/x": ""}),
    "too long": zipped({"a" * 300: BOT}),
}


@pytest.mark.parametrize("reason", HOSTILE)
def test_a_bad_archive_leaves_nothing(here, reason):
    assert reason in one(here, HOSTILE[reason]).reason
    assert [path.name for path in (here / "out").iterdir()] == [".arena-roster.json"]


@pytest.mark.parametrize(
    ("files", "run", "build"),
    [
        ({"run.sh": "#!/bin/sh\r\ncat\r\n"}, "./run.sh", None),
        ({"Makefile": "P = me\nall: $(P)\n", "a.c": "int main(){}"}, "./me", "make"),
        ({"go.js": "require('./tips')", "tips.js": ""}, "node go.js", None),
        ({"B.java": "package p;\nvoid main(){}"}, "java -cp classes p.B", "javac"),
        ({"a.c": "int main(){}"}, "./arena-bot", "cc"),
        ({"a.cpp": "int main(){}"}, "./arena-bot", "c++"),
        ({"a.go": "func main(){}"}, "./arena-bot", "go"),
        ({"Cargo.toml": "[package]\nname='x'", "src/main.rs": ""}, "./target/release/x", "cargo"),
    ],
)
def test_the_obvious_command(here, files, run, build):
    folder = here / "out" / one(here, zipped(files)).folder
    manifest = read_manifest(folder / "bot.toml")
    assert (" ".join(manifest.run), next(iter(manifest.build), None)) == (run, build)
    assert not any(b"\r" in path.read_bytes() for path in folder.glob("*.sh"))
