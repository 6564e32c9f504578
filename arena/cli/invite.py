from pathlib import Path
from typing import Annotated

import typer

from arena.cli import flags
from arena.errors import InputError

ContestFolder = Annotated[
    Path, typer.Argument(metavar="DIR", help="The contest's folder.", show_default=False)
]


def invite(
    folder: ContestFolder,
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="NAME...", help="As the standings show it.", show_default=False),
    ] = None,
    listed: Annotated[
        Path | None,
        typer.Option(
            "--from", metavar="FILE", help="A name on each line, or a CSV file with a column name."
        ),
    ] = None,
    column: Annotated[
        str | None, flags.setting("TITLE", "With --from: the names' column, if it is not name.")
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Give these entrants new keys. The old ones end.")
    ] = False,
    organiser: Annotated[
        bool, typer.Option("--organiser", help="Give the organiser a new key. The old one ends.")
    ] = False,
    output: flags.FormatFlag = flags.Format.TABLE,
) -> None:
    """Give each entrant of a contest a private link and key.

    It works while the contest is being served. A key is shown only now.

    \b
    Examples:
      arena invite cup ada "Team Turing"
      arena invite cup --from class.csv --format csv > links.csv
      arena invite cup ada --replace
    """
    from arena.api import contest
    from arena.api.name_list import names_in

    if column and not listed:
        raise InputError("--column is a column of the file that --from names. Add that.")
    if organiser:
        if names or listed:
            raise InputError("--organiser takes no names. Invite entrants in another command.")
        url = contest.invite(folder, []).url
        _show("organiser", [("organiser", contest.new_organiser_key(folder))], url, output)
        return
    for name in names or ():
        if Path(name).suffix.lower() in (".csv", ".tsv", ".txt") and Path(name).is_file():
            raise InputError(f"{name} is a file. To invite those that it lists, add --from.")
    if not (everyone := [*(names or ()), *(names_in(listed, column) if listed else ())]):
        raise InputError("Name someone to invite, or give a list with --from FILE.")
    made = contest.invite(folder, everyone, replace=replace)
    _show("entrants", [(each.name, each.key) for each in made.entrants], made.url, output)


def _show(whose: str, keys: list[tuple[str, str]], url: str | None, output: flags.Format) -> None:
    from arena.api.links import private_link
    from arena.reports.formats import grid, print_csv, print_json
    from arena.reports.progress import on_stderr

    rows = [{"name": n, "key": key, "link": url and private_link(url, key)} for n, key in keys]
    if output is flags.Format.JSON:
        print_json({whose: rows if whose == "entrants" else rows[0], "url": url})
    elif output is flags.Format.CSV:
        print_csv(list(rows[0]), (row.values() for row in rows))
    else:
        headers = ["Name", "Key", "Private link"][: 3 if url else 2]
        cells = [[cell for cell in row.values() if cell] for row in rows]
        print(grid(headers, cells, headers, output is flags.Format.MARKDOWN), flush=True)
        on_stderr().say("Keys are stored hashed, so they are shown only now.")
