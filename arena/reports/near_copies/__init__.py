"""The teacher's pages of near copies: a list, and each pair side by side."""

import re
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from arena.files import write_file
from arena.intake.near_copies import NearCopy, Span, Work
from arena.reports.web.pages import environment

FOLDER = ".similar"
INDEX = f"{FOLDER}/index.html"
MOST_PAGES = 100
MOST_PASSAGES = 60
MOST_LINE_CHARACTERS = 400


def page_of(rank: int) -> str | None:
    """Relative to the imported folder. The most alike pair has rank 1."""
    return f"{FOLDER}/{rank}.html" if rank <= MOST_PAGES else None


def write_pages(pairs: Sequence[NearCopy], out: Path) -> None:
    """Those of an earlier import go, as a new submission may have cleared a pair."""
    shutil.rmtree(out / FOLDER, ignore_errors=True)
    if not pairs:
        return
    (out / FOLDER).mkdir(exist_ok=True)
    _write(out / INDEX, "pairs.html", pairs=pairs[:MOST_PAGES], total=len(pairs))
    for rank, pair in enumerate(pairs[:MOST_PAGES], 1):
        passages = pair.passages()
        longest = set(sorted(passages, key=lambda p: p[0].first - p[0].last)[:MOST_PASSAGES])
        shown = [list(map(_excerpt, pair.works, p)) for p in passages if p in longest]
        _write(out / f"{page_of(rank)}", "pair.html", pair=pair, shown=shown, total=len(passages))


def _excerpt(work: Work, span: Span) -> dict[str, Any]:
    lines = re.split(r"\r\n?|\n", work.sources[span.file])[span.first - 1 : span.last]
    texts = (line[:MOST_LINE_CHARACTERS].expandtabs(4) for line in lines)
    return {"bot": work.entrant.bot, "span": span, "lines": list(enumerate(texts, span.first))}


def _write(path: Path, template: str, **values: Any) -> None:
    page = environment(Path(__file__).parent).get_template(template).render(values)
    write_file(path, page.encode())
