"""The less usual things that a teacher hands to the importer."""

import csv
import io
import shutil
import struct
import zipfile
import zlib

import pytest
from commanding import write
from downloads import CLASS, CODE, canvas, tarred, zipped

from arena.errors import InputError
from arena.hosting.manifest import read_manifest
from arena.hosting.starters import STARTERS, write_starter
from arena.intake import download, importing, limits
from arena.intake.expectations import Expectations, read_expectations
from arena.intake.near_copies import Likeness
from arena.intake.roster import read_roster
from arena.reports.intake import ImportResult, print_intake

pytestmark = pytest.mark.usefixtures("reading_in_process")

BOT = CODE["first"]


def take(source, expected=None, warn=print):
    out = source.parent / "out"
    rows = importing.import_submissions(source, out, expected or Expectations(), warn)
    return {row.entrant.id: row.entrant for row in rows}


def zip_of(here, files):
    (path := here / "download.zip").write_bytes(zipped(files))
    return path


def test_the_assignment_gives_the_command(here):
    write("a.toml", '[submission]\nbuild = "cc -o me me.c"\nrun = ["./me"]\ntransport = "stdio"')
    write("in/as-asked/me.c", "int main(){}")
    write("in/renamed/other.c", "int main(){}")
    write("in/python/bot.py")
    write("in/own/bot.py")
    write("in/own/bot.toml", 'run = "python bot.py"')
    entrants = take(here / "in", read_expectations(here / "a.toml"))
    manifests = {id: read_manifest(here / "out" / id / "bot.toml") for id in ("as-asked", "own")}
    assert tuple(vars(manifests["as-asked"]).values()) == (
        ("./me",),
        ("cc", "-o", "me", "me.c"),
        "stdio",
    )
    assert (manifests["own"].run, manifests["own"].build) == (("python", "bot.py"), ())
    assert "so it runs as" in entrants["renamed"].notes[0]
    assert (entrants["python"].verdict, "'me.c'" in entrants["python"].reason) == ("unclear", True)


@pytest.mark.parametrize("starter", STARTERS, ids=lambda starter: starter.language)
def test_a_built_in_starter_is_known_and_runs_as_it_was_meant_to(here, starter):
    write_starter(starter, here / "in/whole")
    for name in ("bare", "changed"):
        shutil.copytree(here / "in/whole", here / "in" / name)
        (here / "in" / name / "bot.toml").unlink()
    with (here / "in/changed" / starter.strategy_file).open("a") as file:
        file.write("# mine\n" if starter.language == "python" else "// mine\n")
    entrants = take(here / "in")
    assert {id: (e.verdict, e.untouched_starter) for id, e in entrants.items()} == {
        "whole": ("ready", True),
        "bare": ("ready", True),
        "changed": ("ready", False),
    }
    for name in entrants:
        assert read_manifest(here / "out" / name / "bot.toml") == read_manifest(
            starter.folder / "bot.toml"
        )


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Élève", "utf-8"),
        ("Schüler", "cp437"),
        ("Søn", "cp850"),
        ("Студент", "cp866"),
        ("がくせい", "cp932"),
        ("学生", "gbk"),
    ],
)
def test_names_in_old_zip_encodings(here, name, encoding):
    raw = name.encode(encoding)
    path = zip_of(here, {f"{'Q' * len(raw)}_7_assignsubmission_file/bot.py": BOT})
    path.write_bytes(path.read_bytes().replace(b"Q" * len(raw) + b"_7", raw + b"_7"))
    assert take(path)["7"].name == name


def test_a_zip_that_also_gives_the_name_in_unicode(here):
    ending = "_7_assignsubmission_file/bot.py"
    entry, real = zipfile.ZipInfo(f"??{ending}"), f"학생{ending}".encode()
    checksum = zlib.crc32(entry.filename.encode())
    entry.extra = struct.pack("<HHBI", 0x7075, 5 + len(real), 1, checksum) + real
    with zipfile.ZipFile(path := here / "download.zip", "w") as archive:
        archive.writestr(entry, BOT)
    assert take(path)["7"].name == "학생"


def test_a_folder_of_repositories(here):
    for name in ("team-a", "team-b"):
        write(f"in/{name}/src/bot.py", f"# {name}\n{BOT}")
        write(f"in/{name}/.git/hooks/check.py")
        write(f"in/{name}/README.md", "Ours")
    write("in/team-c/.git/HEAD", "x")
    verdicts = {id: entrant.verdict for id, entrant in take(here / "in").items()}
    assert verdicts == {"team-a": "ready", "team-b": "ready", "team-c": "empty"}
    assert sorted(path.name for path in (here / "out/team-a").iterdir()) == ["bot.py", "bot.toml"]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (["anon_a1B2c_77_bot.py", "LATE_anon_Zz9_78_bot.py"], {"a1B2c": "", "Zz9": "late"}),
        (["one_11_text.html", "two_LATE_12_link.html"], {"11": "typed text", "12": "a link"}),
        (["one_11_text.html", "one_11_5_bot.py"], {"11": ""}),
        (["Participant_5_assignsubmission_file_bot.py"], {"5": ""}),
        (["One_5_assignsubmission_onlinetext/onlinetext.html"], {"5": "typed text"}),
        (
            ["One_5_assignsubmission_onlinetext/a.html", "One_5_assignsubmission_file/bot.py"],
            {"5": ""},
        ),
    ],
)
def test_anonymous_text_and_link_submissions(here, files, expected):
    entrants = take(zip_of(here, dict.fromkeys(files, BOT)))
    assert {
        id: e.reason.removeprefix("It is ").partition(",")[0] or "late" * e.late
        for id, e in entrants.items()
    } == expected


def test_an_older_download_replaces_nothing(here):
    warnings = []
    take(zip_of(here, {"one_LATE_11_900_bot.py": CODE["captures"]}))
    entrant = take(zip_of(here, {"one_11_800_bot.py": BOT}), warn=warnings.append)["11"]
    assert (here / "out/one-11/bot.py").read_text() == CODE["captures"]
    assert (entrant.late, "older submission" in warnings[0]) == (True, True)


@pytest.mark.parametrize("pack", [zipped, tarred])
@pytest.mark.parametrize(
    ("limit", "words"), [("MOST_FILES", "files or more"), ("MOST_LISTED", "lists")]
)
def test_too_many_files(here, monkeypatch, pack, limit, words):
    monkeypatch.setattr(limits, limit, 10)
    many = {"bot.py": BOT} | {f"{number}.txt": "x" for number in range(10)}
    entrants = take(zip_of(here, {"many.zip": pack(many), "few.zip": pack({"bot.py": BOT})}))
    assert (entrants["few"].verdict, entrants["many"].verdict) == ("ready", "refused")
    assert words in entrants["many"].reason


def test_too_many_entrants(here, monkeypatch):
    monkeypatch.setattr(download, "MOST_ENTRANTS", 1)
    with pytest.raises(InputError, match="more than 1 entrants"):
        take(zip_of(here, {"a.py": BOT, "b.py": BOT}))


def test_an_import_stops_at_its_whole_size_and_keeps_what_it_has(here, monkeypatch):
    monkeypatch.setattr(importing, "MOST_IMPORT_BYTES", 2 * len(BOT))
    with pytest.raises(InputError, match="stops at c"):
        take(zip_of(here, {f"{name}.py": BOT for name in "abc"}))
    assert [entrant.bot for entrant in read_roster(here / "out")] == ["a", "b"]
    assert sorted(path.name for path in (here / "out").glob("*/")) == ["a", "b"]


def test_names_stay_text_in_csv_and_markdown(here, capsys):
    source = zip_of(here, {"=A1|<b>_7_assignsubmission_file/bot.py": "def move(turn)"})
    rows = importing.import_submissions(source, here / "out", Expectations(), print)
    rows += importing.import_submissions(
        canvas(here, CLASS[:1])[0], here / "o", Expectations(), print
    )
    result = ImportResult(here / "out", rows, Likeness([], []))
    print_intake(result, "csv")
    table = csv.DictReader(io.StringIO(capsys.readouterr().out))
    assert [(row["name"], row["verdict"], row["late"]) for row in table] == [
        ("'=A1|<b>", "broken", "false"),
        ("student01", "ready", "false"),
    ]
    print_intake(result, "markdown")
    text = capsys.readouterr().out
    assert r"| =A1\|\<b\> " in text
    assert "- a1-b-7: 'bot.py' has a syntax error" in text
