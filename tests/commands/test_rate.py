import csv
import io
from contextlib import redirect_stdout

import pytest
from commanding import strict_json
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from arena.cli.app import app
from arena.reports.formats import print_csv
from arena.spreadsheet import unguarded

PLAIN = "match,bot,rank\n1,Zoë,1\n1,b,2\n2,Zoë,1\n2,b,1\n3,b,1\n3,Zoë,2\n4,Zoë,1\n4,b,2\n"
HEADER, *ROWS = PLAIN.splitlines(keepends=True)
SAVED = {
    "bom": PLAIN.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16 tabs": PLAIN.replace(",", "\t").encode("utf-16"),
    "utf-16 unmarked": PLAIN.encode("utf-16-be"),
    "european": ("sep=;\n" + HEADER.replace(",", ";")).encode()
    + "".join(row.replace(",", ";").replace("\n", ",0\n") for row in ROWS).encode("cp1252"),
    "titled": f"Results, May\n\n{HEADER.upper()},,\n{''.join(ROWS)}\n".encode(),
    "extra column": "".join(f"x,{line}" for line in (HEADER, *ROWS)).encode(),
    "scattered": "".join([HEADER, *ROWS[1::2], *ROWS[::2]]).encode(),
    "ranks in tens": PLAIN.replace("1\n", "10.0\n").replace("2\n", "20\n").encode(),
}


@pytest.fixture
def rated(here):
    def run(content, *words):
        (here / "r.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
        done = CliRunner().invoke(app, ["rate", "r.csv", *words], catch_exceptions=False)
        return strict_json(done.stdout) if "json" in words else done.stdout

    return run


@pytest.mark.parametrize("form", SAVED)
def test_a_file_reads_the_same_however_it_was_saved(rated, form):
    summary = rated(SAVED[form], "--format", "json")
    assert summary == rated(PLAIN, "--format", "json")
    assert [summary["standings"][0][key] for key in ("bot", "wins", "draws")] == ["Zoë", 2, 1]


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ("5,a,first\n", "line 10: the rank 'first' is not a number"),
        ('5,a,"1,000"\n', "line 10: the rank '1,000' could be thousands"),
        ("5,a,1,5\n", "line 10: the row has more cells"),
        ("\n,a,1\n", "line 11: the row has no match"),
        ("5,,1\n", "line 10: the bot needs a name"),
        ("5,a,1\n", "line 10: match '5' has 1 row"),
        ("5,a,1\n5,a,2\n", "line 11: match '5' has a twice"),
        ("5,a,1\n5,b,2\n5,c,3\n", "line 10: match '5' has 3 sides"),
        ('5,"a,1\n5,b,2\n', "line 10: this is not CSV"),
        pytest.param("".join(f"5,x{n},1\n" for n in range(999)), "line 1008: x998", id="bots"),
    ],
)
def test_a_bad_row_is_named(here, refused, rows, words):
    (here / "r.csv").write_text(PLAIN + rows, "utf-8")
    assert f"r.csv, {words}" in refused("rate", "r.csv")


def test_bad_files_and_flags_are_refused(here, refused):
    assert "No such file" in refused("rate", "r.csv")
    (here / "r.csv").write_text(PLAIN.replace("rank", "place"), "utf-8")
    assert "line 1: no column is called rank" in refused("rate", "r.csv")
    (here / "r.csv").write_text(PLAIN, "utf-8")
    assert "Did you mean 'b'" in refused("rate", "r.csv", "--anchor", "B")
    assert "give 0, or" in refused("rate", "r.csv", "--prior", "nan")


def test_with_no_prior_a_perfect_score_is_infinite_and_the_rest_are_exact(rated):
    content = PLAIN + "5,top,1\n5,b,2\n6,b,1\n6,end,2\n"
    rows = rated(content, "--prior", "0", "--anchor", "b", "--format", "json")["standings"]
    assert [(row["rating"], row["bound"]) for row in rows] == [
        *((None, "at least"), (1588.7, None), (1500, None), (None, "at most"))  # odds of 5 to 3
    ]
    assert "+infinite" in rated(content, "--prior", "0")


def test_the_table_marks_an_unsure_lead_and_gives_chances(rated):
    assert all(words in rated(PLAIN) for words in ("unsure", "More sets a table", "about"))
    chance = rated(PLAIN, "--format", "json")["head_to_head"][0]["chance_stronger"]
    assert f"{chance:.0%}" in rated(PLAIN, "--chances")


@given(st.text("=+-@'\";, a", min_size=1))
def test_a_name_is_no_formula_in_csv_and_comes_back_whole(name):
    with redirect_stdout(io.StringIO()) as printed:
        print_csv(["bot"], [[name]])
    _, (cell,) = csv.reader(io.StringIO(printed.getvalue()))
    assert not any(part.lstrip().startswith(tuple("=+-@")) for part in cell.split(";"))
    assert unguarded(cell) == name


def test_a_nul_near_the_start_is_named(here, refused):
    (here / "r.csv").write_bytes(PLAIN.replace("1,b", "1,\0b").encode())
    assert "line 3: there is a NUL byte" in refused("rate", "r.csv")


def test_a_score_may_have_a_unicode_minus(rated):
    summary = rated("match,bot,rank,score\n1,a,1,5\n1,b,2,\u22122.5\n", "--format", "json")
    assert summary["standings"][1]["mean_score"] == -2.5


@pytest.mark.parametrize("pasted", ["big\xa0a", "big\u202fa", "big a\u200b", "\ufeffbig a\xa0"])
def test_names_that_differ_only_in_what_nobody_sees_are_one_bot(rated, pasted):
    content = f"match,bot,rank\n1,{pasted},1\n1,b,2\n2,big a,1\n2,b,2\n"
    rows = rated(content, "--anchor", pasted, "--format", "json")["standings"]
    assert [(row["bot"], row["wins"]) for row in rows] == [("big a", 2), ("b", 0)]


GAMES = "Cup, May\nday;Home;Away team;for;against\n"
GAMES += "1;Zoë;b;10;9\n2;b;Zoë;2;2\n3;b;Zoë;0;-1\n4;Zoë;b;1,5;1\n"
COLUMNS = ("--bots", "home, Away Team", "--scores", "for,against")


def test_a_row_for_each_match_gives_the_same_ratings(rated):
    rows = rated(GAMES, *COLUMNS, "--format", "json")["standings"]
    assert [row["mean_score"] for row in rows] == [3.12, 3.0]
    expected = rated(PLAIN, "--format", "json")["standings"]
    assert [row | {"mean_score": None} for row in rows] == expected


def test_a_row_may_have_three_sides(rated):
    words = ("--bots", "a,b,c", "--scores", "x,y,z", "--format", "json")
    rows = rated("a,b,c,x,y,z\nann,bo,cy,1,3,2\n", *words)["standings"]
    assert [row["bot"] for row in rows] == ["bo", "cy", "ann"]


@pytest.mark.parametrize(
    ("row", "flags", "words"),
    [
        ("", (), "line 2: no column is called match, bot or rank"),
        ("", (), "Its columns are day, Home, Away team, for and against."),
        ("", (), "--bots COLUMN,COLUMN --scores COLUMN,COLUMN"),
        ("", COLUMNS[:2], "--bots and --scores each name one column for every side"),
        ("", (*COLUMNS[:3], "for,for"), "for is named twice"),
        ("", (*COLUMNS[:3], "for,lost"), "no column is called lost. Its columns are day"),
        ("5;b;Zoë;;\n", COLUMNS, "line 7: a score is missing"),
        ("5;b;Zoë;NA;1\n", COLUMNS, "line 7: the score 'NA' is not a number"),
        ("5;b;b;1;0\n", COLUMNS, "line 7: a bot plays itself"),
    ],
)
def test_a_file_of_matches_is_refused_with_its_cure(here, refused, row, flags, words):
    (here / "r.csv").write_text(GAMES + row, "utf-8")
    assert words in refused("rate", "r.csv", *flags)
