"""`arena rate` by margin and score, and on a compressed file."""

import gzip
from pathlib import Path

import pytest
from commanding import strict_json, write

GAMES = "home,away,for,against\na,b,1,0\nb,a,9,0\na,b,2,1\n"
COLUMNS = ("--bots", "home,away", "--scores", "for,against")
SIDES = "match,bot,rank,score\n1,a,1,3\n1,b,2,7\n2,a,1,2\n2,b,2,{}\n"


@pytest.fixture
def rated(in_process):
    def rate(*words):
        rows = strict_json(in_process("rate", *words, "--format", "json")[1].out)["standings"]
        return [(row["bot"], row["wins"], row.get("points", {}).get("value")) for row in rows]

    return rate


def test_a_compressed_file_reads_as_the_plain_one_by_each_measure(rated):
    Path("g.csv.gz").write_bytes(gzip.compress(GAMES.encode("utf-16")))
    assert rated("g.csv.gz", *COLUMNS) == [("a", 2, None), ("b", 1, None)]
    assert rated("g.csv.gz", *COLUMNS, "--lowest-wins") == [("b", 2, None), ("a", 1, None)]
    assert rated("g.csv.gz", *COLUMNS, "--by", "margin") == [("b", 1, 1.167), ("a", 2, -1.167)]
    assert rated("g.csv.gz", *COLUMNS, "--by", "score") == [("b", 1, 3.333), ("a", 2, 1)]


def test_a_compressed_file_that_is_cut_short_or_too_large_is_refused(refused, monkeypatch):
    Path("g.gz").write_bytes(gzip.compress(GAMES.encode())[:-9])
    assert "g.gz is damaged or cut short" in refused("rate", "g.gz", *COLUMNS)
    monkeypatch.setattr("arena.spreadsheet.MOST_MB", 1)
    Path("g.gz").write_bytes(gzip.compress(GAMES.encode() * 40_000))
    assert "unpacks to over 1 MB" in refused("rate", "g.gz", *COLUMNS)


def test_points_are_never_guessed(rated, refused):
    low = write("low.csv", SIDES.format(8))
    assert "Add --lowest-wins" in refused("rate", low, "--by", "score")
    assert rated(low, "--by", "score", "--lowest-wins") == [("a", 2, 2.5), ("b", 0, 7.5)]
    assert "the file's ranks decide" in refused("rate", low, "--lowest-wins")
    assert "only for a ranking by wins" in refused("rate", low, "--by", "score", "--prior", 0)
    blank = write("blank.csv", SIDES.format(""))
    assert "line 5: --by margin needs a score" in refused("rate", blank, "--by", "margin")


@pytest.mark.parametrize("other", ["A", "a.", "\uff41"])
def test_names_that_are_nearly_the_same_are_warned_of(in_process, other):
    words = ("rate", write("g.csv", f"{GAMES}{other},b,1,1\n"), *COLUMNS, "--format")
    assert strict_json(in_process(*words, "json")[1].out)["similar_names"] == [sorted(["a", other])]
    assert "nearly the same" in in_process(*words, "table")[1].out
    assert "nearly the same" in in_process(*words, "csv")[1].err
