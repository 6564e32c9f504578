"""A run's standings, head-to-head results and faults, in each output format."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby, pairwise

from arena.options import spelled
from arena.reports import stage_text
from arena.reports.formats import escaped, grid, print_json
from arena.reports.measures import (
    BRACKET_NOTE,
    repeats_warning,
)
from arena.reports.narration import fault_moment
from arena.reports.rulings_text import ruling_notes
from arena.reports.standings_text import (
    Summary,
    conduct,
    count_pools,
    standings_grid,
    standings_notes,
    won_drawn_lost,
)
from arena.reports.table_csv import print_summary_csv
from arena.runs.summary import Faults, RatingSummary, RunSummary, StageSummary
from arena.settings.params import Params
from arena.text import count, printable_lines, shorten
from tournaments.placing import Placing
from tournaments.standings import Meeting, Standing

MOST_MATRIX_BOTS = 10
MOST_FAULT_GROUPS = 8
MOST_NAMES = 5
LEFT_ALIGNED = (
    "Bot",
    "Opponent",
    "Next",
    "Lead",
    "Faults",
    "Reached",
    "Parameters",
    *stage_text.BRACKET_HEADERS,
)


def print_summary(summary: Summary, output: str, part: str | None = None) -> None:
    """`part` is `head_to_head`, `chances` or `faults`. Without one, CSV gives the standings."""
    if output == "json":
        print_json(summary)
    elif output == "csv":
        print_summary_csv(summary, part)
    else:
        print(summary_text(summary, output == "markdown", part))


def summary_text(summary: Summary, markdown: bool = False, part: str | None = None) -> str:
    page = Page(summary.folder_word if isinstance(summary, RunSummary) else "", markdown)
    if part == "faults" and isinstance(summary, RunSummary):
        return "\n\n".join(page.faults(summary.faults))
    parts = {None: page.whole, "head_to_head": page.head_to_head, "chances": page.chances}
    return "\n\n".join(parts[part](summary))


def summary_html(summary: Summary) -> str:
    """For a notebook, which would otherwise set a name between dollar signs as mathematics."""
    from markdown_it import MarkdownIt

    html = MarkdownIt("js-default").render(summary_text(summary, markdown=True))
    return f'<div class="tex2jax_ignore mathjax_ignore">\n{html}</div>'


class Page:
    """Each method yields paragraphs. `folder` is the run's, as it is written in a command."""

    def __init__(self, folder: str, markdown: bool) -> None:
        self._folder, self._markdown = folder, markdown

    def whole(self, summary: Summary) -> Iterator[str]:
        run = summary if isinstance(summary, RunSummary) else None
        yield self._heading(_title(summary))
        if run and run.stages:
            yield from self._staged(run, run.stages)
        else:
            yield from self._rated(summary, advise=not (run and run.budget))
        if run and run.budget and run.budget.defies_ratings:
            yield stage_text.CIRCLE_WARNING
        if run:
            yield from self._paragraph(ruling_notes(run))
            yield from self.params(run.params)
        if len(summary.standings) > MOST_MATRIX_BOTS:
            command = f"table {self._folder}" if run else "rate FILE"
            command += f" --stage {run.stage}" if run and run.stage else ""
            command += f" --by {summary.by}" if summary.by else ""
            yield f"For each two bots: `arena {command} --head-to-head` or `--chances`"
        elif summary.head_to_head:
            yield from self.head_to_head(summary)
        if run and run.faults:
            yield from self.faults(run.faults, MOST_FAULT_GROUPS)

    def params(self, params: Mapping[str, Params]) -> Iterator[str]:
        rows = [
            [bot, shorten(", ".join(f"{key}={spelled(v)}" for key, v in own.items()), 200)]
            for bot, own in params.items()
        ]
        if rows:
            yield self._grid(["Bot", "Parameters"], rows)

    def head_to_head(self, summary: Summary) -> Iterator[str]:
        met = [m for m in summary.head_to_head if m.wins or m.draws or m.losses]
        if len(summary.standings) > MOST_MATRIX_BOTS:
            yield self._heading("Head to head")
            rows = [[m.bot, m.opponent, str(m.wins), str(m.draws), str(m.losses)] for m in met]
            yield self._grid(["Bot", "Opponent", "Won", "Drawn", "Lost"], rows)
        else:
            yield self._heading("Head to head: each row's won/drawn/lost against each column")
            yield self._matrix(summary, met, won_drawn_lost)

    def chances(self, summary: Summary) -> Iterator[str]:
        by = f", by {summary.by}" if summary.by else ""
        if len(summary.standings) > MOST_MATRIX_BOTS:
            yield self._heading(f"The chance that each bot is stronger than each other{by}")
            rows = [[pair.bot, pair.opponent, _chance(pair)] for pair in summary.head_to_head]
            yield self._grid(["Bot", "Opponent", "Chance"], rows)
        else:
            yield self._heading(f"The chance that each row is stronger than each column{by}")
            yield self._matrix(summary, summary.head_to_head, _chance)
        if isinstance(summary, RunSummary) and summary.repeats:
            yield from self._paragraph(repeats_warning(summary.repeats, "the chances mean nothing"))

    def faults(self, groups: Sequence[Faults], most: int | None = None) -> Iterator[str]:
        yield self._heading("Faults" if groups else "No faults")
        for group in groups[:most]:
            first = "in" if group.count == 1 else "the first in"
            yield self._text(
                f"{group.bot}: {count(group.count, group.kind + ' fault')}, "
                f"{first} match {group.match} {fault_moment(group.deal, group.move)}."
            ) + self._detail(group)
        if more := groups[len(groups[:most]) :]:
            yield f"For {len(more)} more: {self._command('table', '--faults')}"

    def _rated(self, summary: Summary, advise: bool = True) -> Iterator[str]:
        """`advise` says what more sets would settle, which is idle where none can be added."""
        yield from self._standings(summary)
        yield from self._paragraph(standings_notes(summary))
        if isinstance(summary, RunSummary) and summary.repeats:
            yield from self._paragraph(
                repeats_warning(summary.repeats, "the intervals mean nothing")
            )
        elif advise:
            yield from self._unsure(summary.standings)

    def _staged(self, run: RunSummary, stages: Sequence[StageSummary]) -> Iterator[str]:
        if len(stages) > 1 or stages[0].is_bracket or count_pools(run) > 1:
            yield self._heading("Placing so far" if run.matches < run.planned else "Placing")
            headers = ["Rank", "Bot", "Reached", "Won/drawn/lost", "ms/move", "Faults"]
            rows = [
                [
                    *(str(row.rank or ""), row.bot, stage_text.reached(row, stages)),
                    *(won_drawn_lost(row), *conduct(row, timing)),
                ]
                for row, timing in zip(run.standings, run.timing, strict=True)
                if isinstance(row, Placing)
            ]
            yield self._grid(headers, rows)
            yield self._text(stage_text.placing_rule(stages))
        if (run.by or "wins") != run.played_by and (stages[1:] or stages[0].rounds):
            yield f"The run was played by {run.played_by}: that made its draws, and who went on."
        for stage in stages:
            yield self._heading(stage_text.stage_title(stage, alone=len(stages) == 1))
            if stage.alone and stage.is_bracket:
                yield self._grid(stage_text.BRACKET_HEADERS, list(stage_text.bracket_rows(stage)))
                if run.played_by != "wins":
                    yield BRACKET_NOTE
                if stage.alone.repeats:
                    yield from self._paragraph(
                        repeats_warning(stage.alone.repeats, "a lead is no surer")
                    )
                yield f"For its ratings: {self._command('table', f'--stage {stage.stage}')}"
            elif stage.alone:
                yield from self._rated(stage.alone, advise=stage is stages[-1] and not stage.rounds)
            yield from self._paragraph(stage_text.stage_notes(stage))

    def _standings(self, summary: Summary) -> Iterator[str]:
        standings, (headers, cells) = summary.standings, standings_grid(summary)
        last = max(count_pools(summary), 1)
        pools = [row.pool or (1 if row.bound == "at least" else last) for row in standings]
        for number, lines in groupby(zip(pools, cells, strict=True), lambda pair: pair[0]):
            if last > 1:
                yield self._heading(f"Pool {number}")
            yield self._grid(headers, [line for _, line in lines])

    def _unsure(self, standings: Sequence[Standing]) -> Iterator[str]:
        rows = [
            [row.bot, below.bot, _more_sets(row.more_sets)]
            for row, below in pairwise(standings)
            if row.separated is False and row.low is not None and below.low is not None
        ]
        if rows:
            some = f"the first {MOST_NAMES} of {len(rows)}" if rows[MOST_NAMES:] else "these"
            yield self._heading(f"To separate {some} unsure leads, if the gaps stay as they are")
            yield self._grid(["Bot", "Next", "More sets a table"], rows[:MOST_NAMES])

    def _matrix(
        self, summary: Summary, meetings: Iterable[Meeting], cell: Callable[[Meeting], str]
    ) -> str:
        names = [row.bot for row in summary.standings]
        cells = {(meeting.bot, meeting.opponent): cell(meeting) for meeting in meetings}
        narrow = sum(len(name) + 4 for name in names) <= 70
        columns = names if narrow else [str(number) for number in range(1, len(names) + 1)]
        rows = [
            [name if narrow else f"{n}. {name}", *(cells.get((name, other), "") for other in names)]
            for n, name in enumerate(names, 1)
        ]
        return grid(["", *columns], rows, [""], self._markdown)

    def _detail(self, group: Faults) -> str:
        reason, log = self._text(f"It {group.reason}."), printable_lines(group.log)
        again = f"To play it again: {self._command('play', group.match)}"
        if self._markdown:
            return "\n".join([f" {reason} {again}", *[""] * bool(log), *(f"    {x}" for x in log)])
        return "\n".join(["", f"  {reason}", *(f"  | {line}" for line in log), f"  {again}"])

    def _command(self, name: str, rest: str) -> str:
        return self._text(f"arena {name} {self._folder} {rest}")

    def _paragraph(self, sentences: Iterator[str]) -> Iterator[str]:
        if lines := [self._text(sentence) for sentence in sentences]:
            yield ("\n\n" if self._markdown else "\n").join(lines)

    def _heading(self, text: str) -> str:
        return f"## {self._text(text)}" if self._markdown else self._text(text)

    def _text(self, text: str) -> str:
        return escaped(text, self._markdown)

    def _grid(self, headers: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
        return grid(headers, rows, LEFT_ALIGNED, self._markdown)


def _title(summary: Summary) -> str:
    matches = count(summary.matches, "match")
    by = f", by {summary.by}" if summary.by else ""
    if isinstance(summary, RatingSummary):
        return f"{count(len(summary.standings), 'bot')}{by}: {matches}"
    stage = f", stage {summary.stage}" if summary.stage else ""
    unfinished = f" of {summary.planned:,} planned" if summary.matches < summary.planned else ""
    return (
        f"{summary.game}, {summary.options['players']} players{stage}{by}: "
        f"{matches}{unfinished}, {count(summary.decisions, 'decision')}"
    )


def _chance(pair: Meeting) -> str:
    if (chance := pair.chance_stronger) is None:
        return ""
    return ">99%" if chance > 0.99 else "<1%" if chance < 0.01 else f"{chance:.0%}"


def _more_sets(sets: int | None) -> str:
    """To two figures, since it is a rough estimate."""
    return "too close to say" if sets is None else f"about {round(sets, 2 - len(str(sets))):,}"
