"""Small assignments, and the command that grades by them."""

from commanding import arena, strict_json, write

COMPLIANCE = '[[rubric]]\ncheck = "compliance"\npoints = 7\npartial_from = 0\n'
CLOCK = '[[rubric]]\ncheck = "clock"\npoints = 1\n'
FAULTS = '[[rubric]]\ncheck = "faults"\npoints = 3\n'
REPORT = '[[rubric]]\ncheck = "manual"\ntitle = "Report"\npoints = 5\n'
# A bot that crashes, and says which of these files it could open.
PROBE = """
import os
opened = []
for path, mode in {attempts!r}:
    try:
        with open(path, mode) as file:
            if mode == "r" and not file.read():  # a hidden file may be there, but empty
                continue
        opened.append(os.path.basename(path))
    except OSError:
        pass
def move(turn):
    raise RuntimeError(f"<b>root: {{os.getuid() == 0}}, opened: {{opened}}")
"""


def score(against, at_least, more=""):
    return (
        f'[[rubric]]\ncheck = "score"\nagainst = "{against}"\nat_least = {at_least}\n'
        f"points = 6\n{more}\n"
    )


def rank(more=""):
    return f'[[rubric]]\ncheck = "rank"\nrun = "final"\npoints = 4\n{more}\n'


def assignment(*parts, game="seep", max_sets=2, sandbox="off", options="", path="a.toml"):
    """Unconfined unless a test is about that, as it halves the cost of starting a bot."""
    top = f'title = "Seep bot"\ngame = "{game}"\nsets = 2\nmax_sets = {max_sets}\n'
    return write(
        path, f'{top}sandbox = "{sandbox}"\n[options]\ndeals = 1\n{options}\n{"".join(parts)}'
    )


def graded(*words):
    """The JSON, with students by id, and what was said on the way."""
    done = arena("grade", "a.toml", *words, "--format", "json", "--jobs", 1)
    report = strict_json(done.stdout)
    return report | {"students": {s["id"]: s for s in report["students"]}, "said": done.stderr}
