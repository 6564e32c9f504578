"""What `arena ask` prints."""

from arena.displays import display_of
from arena.games.base import Game
from arena.referee.record import Record
from arena.reports.narration import seat_names
from arena.text import printable, printable_lines
from arena.workbench.asking import Answer


def answer_text(game: Game, record: Record, number: int, answer: Answer) -> str:
    view, names, display = answer.turn["view"], seat_names(record), display_of(game)
    lines = [f"Move {number}, in deal {view['deal']}, was {names[answer.seat]}'s:", ""]
    lines += [f"  | {line}" for line in display.table_lines(view, answer.seat, names)]
    then = f"a fault: it {answer.recorded_fault}" if answer.recorded_fault else "a stand-in moved"
    if answer.recorded:
        then = display.move_in_words(answer.recorded, view)
    now = f"a fault: it {answer.fault}"
    if answer.move:
        verdict = "the same" if answer.move == answer.recorded else "different"
        now = f"{display.move_in_words(answer.move, view)} ({verdict}; {answer.ms:,.1f} ms)"
    lines += ["", f"Then: {then}", f"Now:  {now}"]
    lines += [f"      note: {line}" for line in printable_lines(answer.note or "")]
    lines += [f"      | {line}" for line in printable_lines(answer.output)]
    if answer.earlier_changes:
        changes = ", ".join(map(str, answer.earlier_changes))
        lines.append(f"It would also have chosen otherwise at move {changes}.")
    return "\n".join(map(printable, lines))
