"""How a site shows stages and brackets, and how its tables fit a screen."""

import random
import runpy
import shutil
from pathlib import Path

import pytest
from browsing import alter, everything_in
from commanding import ONE_DEAL, ROOT, arena, strict_json, write
from playwright.sync_api import expect

from arena.reports.web.site.bracket import bracket_of
from arena.reports.web.site.charts import rating_axis
from arena.reports.web.site.highlights import Matches
from arena.reports.web.site.naming import page_of
from arena.runs.folder import reading
from arena.runs.summary import StageSummary
from tournaments.knockout import knockout, knockout_placing
from tournaments.placing import RoundResult, TableResult
from tournaments.results import load_results

make_run = runpy.run_path(str(ROOT / "benchmarks/report_size.py"))["make_run"]
PHONE, DESK = {"width": 390, "height": 700}, {"width": 1280, "height": 800}
# Whatever hides some of what it holds, and whether the page is wider than the screen.
CLIPPED = """() => [...document.querySelectorAll("html, main *")].filter((it) =>
    it.scrollWidth > it.clientWidth + 1 && (it.tagName === "HTML" || it.matches(".scroller"))
    || getComputedStyle(it).overflowY !== "visible" && it.scrollHeight > it.clientHeight + 1
  ).filter((it) => !it.matches(".spoken")).map((it) => it.outerHTML.slice(0, 80))"""


def stage_of(rounds):
    counts = dict.fromkeys(("stage", "sets", "bots", "planned", "planned_rounds"), 1)
    return StageSummary(**counts, pairing="knockout", against=[], rounds=rounds, is_bracket=True)


def seated(boxes):
    return sorted(sorted(place.bot for place in box.places) for box in boxes if not box.is_bye)


@pytest.mark.parametrize("size", [2, 3, 4, 5, 8])
def test_a_bracket_agrees_with_the_knockout_at_every_moment(size):
    chance = random.Random(size)
    for bots in range(size, 35):
        seeds, played, rounds = [f"b{n:02}" for n in chance.sample(range(bots), bots)], [], []
        while drawn := knockout(seeds, size, played):
            points = {bot: chance.randrange(3) for bot in seeds}
            order = sorted(seeds, key=lambda bot: -points[bot])
            finishes = [[bot for bot in order if bot in table] for table in drawn.tables]
            tables = [TableResult(0, names, [points[n] for n in names]) for names in finishes]
            alive = {*drawn.byes, *(bot for table in drawn.tables for bot in table)}
            if rounds:  # the round is foreseen before it is drawn
                foreseen = bracket_of(stage_of(rounds), seeds).rounds[len(rounds)]
                assert seated(foreseen) == sorted(map(sorted, drawn.tables))
            in_play = RoundResult(len(rounds) + 1, False, tables, drawn.byes)
            bracket = bracket_of(stage_of([*rounds, in_play]), seeds)
            assert (set(bracket.still_in), bracket.winner) == (alive, None)
            later = (box for boxes in bracket.rounds[len(rounds) + 1 :] for box in boxes)
            assert {place.bot for box in later for place in box.places} <= {None, *drawn.byes}
            rounds.append(RoundResult(len(rounds) + 1, True, tables, drawn.byes))
            played.append(points)
        bracket = bracket_of(stage_of(rounds), seeds)
        assert (bracket.winner, bracket.still_in) == (knockout_placing(seeds, size, played)[0], [])
        for box in (box for boxes in bracket.rounds for box in boxes if not box.is_bye):
            on = [place for place in box.places if place.fate != "out"]
            assert ("Level on" in box.note) == (on[-1].points == box.places[len(on)].points)
            assert all(p.bot in [q.bot for q in p.to.places] for p in on if p.fate == "on")


@pytest.fixture(scope="module")
def cup(tmp_path_factory):
    """Five bots that play alike, so that every table is tied."""
    folder = tmp_path_factory.mktemp("cup")
    bots = [f"entrant{n}={write(folder / 'first.py')}" for n in range(5)]
    terms = ("--pairing", "knockout", "--sets", 1, "--out", folder / "run")
    arena("run", "seep", *bots, *ONE_DEAL, *terms)
    return folder / "run"


def opened(command, page, run, *words):
    command("report", run, "--out", "site", "--replays", 0, *words)
    page.goto(Path("site/index.html").absolute().as_uri())
    return strict_json(command("table", run, "--format", "json").out)


@pytest.mark.slow
def test_a_knockout_has_a_bracket_and_one_ranking(cup, command, page):
    table = opened(command, page, cup)
    placing = [row["bot"] for row in table["standings"]]
    expect(page.locator("table.sortable")).to_have_count(1)
    expect(page.locator("#ranking tbody th")).to_have_text(placing)
    expect(page.locator(".reached")).to_have_text([*["final"] * 2, *["round 2"] * 2, "round 1"])
    assert (
        sorted(page.locator(".bye .who").all_inner_texts())
        == table["stages"][0]["rounds"][0]["byes"]
    )
    expect(page.locator(".box p").last).to_have_text(f"Level on points: {placing[0]} wins by lot.")
    page.set_viewport_size(PHONE)
    assert page.evaluate(CLIPPED) == []
    page.get_by_label(f"{placing[0]} goes on to final").press("Enter")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text(placing[0])
    expect(page.locator(".way .first")).to_contain_text(placing[0])
    assert "rating" not in page.inner_text("main").lower()
    opened(command, page, cup, "--anonymous")
    assert "entrant" not in everything_in(Path("site")) and page.locator(".box").count() == 7


@pytest.mark.slow
def test_an_unfinished_knockout_says_who_is_still_in(cup, here, command, page):
    run = shutil.copytree(cup, here / "run")
    for table in ("matches", "results"):
        alter(run, f"DELETE FROM {table} WHERE table_id > 2")
    alter(run, "DELETE FROM tables WHERE id = 4; DELETE FROM notes WHERE name = 'digest'")
    opened(command, page, run)
    expect(page.locator(".outcome a")).to_have_count(4)
    expect(page.locator("#ranking td.narrow")).to_have_text(["", "", "", "", "5"])
    expect(page.locator("#box-1-final li")).to_have_text(["From table 2.1", "From table 2.2"])


@pytest.mark.slow
def test_every_figure_of_a_swiss_with_a_final_names_its_stage(here, command, page):
    bots = '["greedy", "twin=greedy", "b=random", "c=random"]'
    stages = '[[stages]]\npairing = "swiss"\nrounds = 2\nadvance = 2\n[[stages]]\nsets = 3'
    write("t.toml", f'game = "seep"\nbots = {bots}\nsets = 2\n[options]\ndeals = 1\n{stages}')
    arena("run", "t.toml", "--seed", "s", "--out", "r")
    alter(here / "r", "UPDATE results SET time_us = moves * iif(table_id = 5, 7000, 2000)")
    table = opened(command, page, "r")
    expect(page.locator(".format dt")).to_have_text(["Stage 1: swiss", "Stage 2: round-robin"])
    expect(page.locator(".format dd").first).to_have_text("4 bots, 2 rounds, 2 sets a table")
    assert "pairing" not in page.inner_text("#settings")
    (went_on,) = (line for line in command("table", "r").out.split("\n") if line.startswith("On "))
    expect(page.locator("#standings-1")).to_contain_text(went_on)
    for number, ms in ((1, "2.00"), (2, "7.00")):
        assert set(page.locator(f"#ranking-{number} td:nth-last-child(2)").all_inner_texts()) == {
            ms
        }
    ranks = [str(row["rank"]) for row in table["standings"]]
    assert ranks[:3] == ["1", "1", "3"]
    expect(page.locator(".matrix .rank")).to_have_text(ranks * 2)
    page.goto((here / "site/bots" / page_of("greedy")).as_uri())
    assert "rating" not in page.inner_text(".figures") and "all stages" in page.inner_text(
        ".figures"
    )
    for stage in table["stages"]:
        (rating,) = (row["rating"] for row in stage["standings"] if row["bot"] == "greedy")
        expect(page.locator(f"#stage-{stage['stage']}")).to_contain_text(f"{rating:.0f}")


@pytest.mark.slow
def test_long_names_fit_and_a_search_survives_going_back(here, command, page):
    make_run(here / "run", 22, 900, real=6, one_deal=True, name="the-name-of-an-entrant-with-many")
    page.set_viewport_size(DESK)
    opened(command, page, "run")
    heights = "(names) => names.map((name) => name.getBoundingClientRect().height)"
    assert max(page.locator("#ranking tbody bdi").evaluate_all(heights)) < 25
    assert page.evaluate(CLIPPED) == []
    page.set_viewport_size(PHONE)
    page.locator("#heat-map").press("ArrowRight")
    expect(page.locator("#reading a")).to_have_count(2)
    assert page.evaluate(CLIPPED) == []
    page.get_by_label("Find a bot").fill("y-021")
    page.locator("#ranking a:visible").click()
    expect(page.locator("h1")).to_contain_text("y-021")
    assert page.evaluate(CLIPPED) == []
    page.go_back()
    expect(page.get_by_label("Find a bot")).to_have_value("y-021")
    expect(page.locator("#ranking tbody tr:visible")).to_have_count(1)


def test_one_wild_interval_does_not_stretch_the_axis():
    rows = [{"rating": r, "low": r - 40, "high": r + 40} for r in (1450, 1500, 1550)]
    axis = rating_axis([*rows, {"rating": 1520, "low": -3000, "high": 6040}])
    assert axis == rating_axis(rows) and (axis.at(-3000), axis.at(6040)) == (0, 100)


def test_pages_say_when_the_lowest_score_wins(run, command):
    def said():
        command("report", run, "--out", "site", "--replays", 0)
        return {
            " lowest" in path.read_text().replace("(", " ") for path in Path("site").rglob("*.html")
        }

    def shown_by_results():
        with reading(run) as stored:
            return Matches(load_results(stored.store)).show_that_lowest_wins()

    assert said() == {False} and not shown_by_results()
    alter(run, """UPDATE settings SET value = '"swoop"' WHERE name = 'game'""")
    alter(run, "UPDATE results SET score = -score")
    assert said() == {True} and shown_by_results()
