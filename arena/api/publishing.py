"""A run's results as a web site."""

from collections.abc import Mapping
from pathlib import Path

from arena.api import trust
from arena.errors import InputError
from arena.files import write_file
from arena.progress import Reporter
from arena.reports.web.site.contents import Site, SiteOptions
from arena.reports.web.site.downloads import as_csv
from arena.reports.web.site.folder import check_folder, write_site
from arena.reports.web.site.naming import Naming, Pseudonyms
from arena.runs.folder import reading
from arena.text import count

KEY_COLUMNS = ("bot", "pseudonym")


def publish(
    run: Path,
    out: Path,
    reporter: Reporter,
    *,
    title: str | None,
    replays: int,
    logs: bool,
    anonymous: bool,
    key: Path | None,
    trust_game: bool,
) -> Path:
    """The site's front page."""
    if anonymous and logs:
        raise InputError(
            "A bot's logs and notes can name it. Choose one of --anonymous and --logs."
        )
    check_folder(out)
    if key is not None:
        _check_key(key, out, anonymous)
    with reading(run) as stored:
        game = trust.stored_settings(stored, trust_game).game if replays else None
        naming = Pseudonyms(stored.store) if anonymous else Naming()
        reporter.say(f"Writing a report of {count(stored.store.count_matches(), 'match')}.")
        site = Site(stored, game, SiteOptions(title, naming, logs, replays))
        size = write_site(out, site.files(reporter.warn))
    if key is not None and isinstance(naming, Pseudonyms):
        _write_key(key, naming.by_name)
    reporter.say(f"Wrote {size / 10**6:.1f} MB. Open this page, or publish the whole folder:")
    return out / "index.html"


def _check_key(key: Path, out: Path, anonymous: bool) -> None:
    if not anonymous:
        raise InputError("--key lists the pseudonyms of --anonymous. Add that, or leave it out.")
    if key.resolve().is_relative_to(out.resolve()):
        raise InputError(f"--key: {key} would be published. Name a file outside {out}.")
    if key.is_dir() or not key.parent.is_dir():
        raise InputError(f"--key: cannot write {key}. Name a file in a folder that exists.")
    if key.is_file():
        with key.open("rb") as file:
            if file.readline().strip() not in (b"", ",".join(KEY_COLUMNS).encode()):
                raise InputError(f"--key: {key} holds something else. Name another file.")


def _write_key(key: Path, pseudonyms: Mapping[str, str]) -> None:
    rows = (dict(zip(KEY_COLUMNS, pair, strict=True)) for pair in sorted(pseudonyms.items()))
    write_file(key, as_csv(KEY_COLUMNS, rows).encode())
