"""Names, keys and who may take part."""

from pathlib import Path

import pytest
from contests import at_rest, contest_file, enter, rows, send

from arena import InputError
from arena.api.contest import ClosedError, NotFoundError, WrongCodeError, invite, new_organiser_key


@pytest.fixture
def cup(here):
    contest_file('join_code = "Open Sesame"\nmax_entrants = 12', bots=["house=random"])
    with at_rest() as both:
        yield both


def test_a_key_is_stored_hashed_and_can_be_replaced_while_it_serves(cup):
    contest, _ = cup
    (ann,) = invite(Path("cup"), [" Ann  Lee "]).entrants
    organiser = new_organiser_key(Path("cup"))
    assert contest.who(ann.key).name == "Ann Lee" and contest.who(organiser).is_organiser
    stored = b"".join(path.read_bytes() for path in Path("cup").glob("contest.sqlite*"))
    assert b"Ann Lee" in stored
    assert ann.key.encode() not in stored and organiser.encode() not in stored
    (again,) = invite(Path("cup"), ["Ann Lee"], replace=True).entrants
    contest.new_organiser_key()
    assert contest.who(again.key).name == "Ann Lee"
    assert [contest.who(key) for key in (ann.key, organiser, "", "\udc80")] == [None] * 4
    with pytest.raises(InputError, match="a house bot"):
        contest.replace_key("house")


@pytest.mark.parametrize(
    "name",
    [
        *("alice 10", "ALICE 10", "AIice 10", "Alice lO", "\u0410lice 10", "Alice_10"),
        *("Alice 10\ufe0f", "\uff21lice 10", "Alice 10", "H0USE", "Greedy", "r\u0430ndom"),
        "Ali\u200dce 10",
        *("", "..", "\u3164", "a\u202eb", "a\0", "\udc80x", "x" * 65, "x" + " " * 10**6 + "y"),
    ],
    ids=lambda name: ascii(name[:12]),
)
def test_a_name_that_misleads_is_refused_and_then_nobody_is_invited(cup, name):
    contest, _ = cup
    with pytest.raises(InputError, match="Nobody was invited") as error:
        contest.invite(["Alice 10", name])
    assert str(error.value).replace("\n", "").isprintable()
    assert [member.name for member in contest.overview().members] == ["house"]


def test_names_that_differ_to_the_eye_are_kept_as_text(cup):
    contest, _ = cup
    names = ["José", "Jose", "राम", "रमा", "team 1", "team 11", "<b>'; DROP--", 'a/"b"\\', "007"]
    names.append("\u0639\u0644\u06cc\u200c\u0631\u0636\u0627")  # Persian needs this non-joiner
    for each in contest.invite(names).entrants:
        assert contest.who(each.key).name == contest.profile(each.name).name == each.name
    assert contest.profile("Jose\u0301").name == "José"
    with pytest.raises(NotFoundError):
        contest.profile("\udc80\0")


def test_the_join_code_admits_people_until_the_contest_is_full(cup):
    contest, _ = cup
    with pytest.raises(WrongCodeError):
        contest.join("open", "ann")
    assert contest.who(contest.join(" open  sesame", "ann").key).name == "ann"
    contest.invite([f"p{n}" for n in range(11)])
    with pytest.raises(ClosedError, match="max_entrants"):
        contest.join("Open Sesame", "bo")


def test_without_a_join_code_no_code_is_right(here):
    contest_file()
    with at_rest() as (contest, _), pytest.raises(WrongCodeError, match="by invitation"):
        contest.join("", "ann")


def test_a_disqualified_entrant_neither_plays_nor_uploads_until_reinstated(cup):
    contest, live = cup
    enter(contest, live, "ann"), enter(contest, live, "bo")
    contest.challenge("bo", "ann")
    send(contest, "ann")
    contest.disqualify("ann", "copied\x1b[2J")
    assert list(rows(contest)) == ["bo"] and contest.challenges("bo")[0].status == "cancelled"
    assert contest.account("ann").disqualified == "copied\\x1b[2J"
    assert [each.name for each in contest.overview().queue] == ["house"]
    with pytest.raises(ClosedError, match="disqualified"):
        send(contest, "ann")
    contest.reinstate("ann")
    assert list(rows(contest)) == ["ann", "bo"] and len(contest.overview().queue) == 2


def test_a_house_bot_is_found_by_the_name_that_the_file_gives_it(here):
    contest_file(bots=["old  hand=random"])
    with at_rest() as (contest, _):
        assert contest.profile("old  hand").house
