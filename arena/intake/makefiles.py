"""Reads from a Makefile which program it makes, without running make."""

import re

RULE = re.compile(r"^([\w./-]+)[ \t]*:(?!=)([^\n#;]*)", re.M)
ASSIGNMENT = re.compile(r"^(\w+)[ \t]*[:?]?=[ \t]*([\w./-]{1,100})[ \t]*$", re.M)
VARIABLE = re.compile(r"\$[({](\w+)[)}]")
OUTPUT = re.compile(r"[ \t]-o[ \t]*([\w./-]+)")
CHORES = ("all", "default", "build", "clean", "test", "run", "install", "help", "lint", "check")
NOT_PROGRAMS = (".o", ".a", ".so", ".class", ".jar", ".pdf", ".c", ".cpp", ".h", ".java", ".py")


def program_made_by(makefile: str) -> str | None:
    """What a bare `make` builds, if that is plainly one program."""
    values = dict(ASSIGNMENT.findall(makefile))
    text = VARIABLE.sub(lambda found: values.get(found[1], found[0]), makefile)
    rules = [(target, needs.split()) for target, needs in RULE.findall(text)]
    phony = {*CHORES, *(word for target, needs in rules if target == ".PHONY" for word in needs)}
    goal, needs = next((rule for rule in rules if not re.match(r"\.[^/]", rule[0])), ("", []))
    for names in ([goal], needs, OUTPUT.findall(text)):
        programs = {
            name.removeprefix("./")
            for name in names
            if re.fullmatch(r"[\w./-]+", name)
            and name not in phony
            and not name.endswith(NOT_PROGRAMS)
        }
        if programs:
            return programs.pop() if len(programs) == 1 else None
    return None
