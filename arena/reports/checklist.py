"""What `arena check` and `arena verify` print."""

from arena.checking.checklist import Checklist
from arena.text import printable, printable_lines

MARKS = {True: "ok", False: "FAILED", None: "-"}


def checklist_text(checklist: Checklist) -> str:
    lines = []
    for number, check in enumerate(checklist.checks, 1):
        aside = f" ({check.detail})" if check.passed and check.detail else ""
        lines.append(f"{number:>2}. {MARKS[check.passed]:<6} {check.title}{aside}")
        if check.passed is False:
            why = printable_lines(check.detail) + [f"| {x}" for x in printable_lines(check.log)]
            lines += [f"           {line}" for line in why]
    lines.append(f"{checklist.subject} {'passes' if checklist.passed else 'does not pass'}.")
    return "\n".join(map(printable, lines))
