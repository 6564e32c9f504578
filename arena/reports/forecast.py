"""What a dry run expects of the real one."""

from arena.reports.formats import escaped, grid, print_csv, print_json
from arena.reports.progress import duration
from arena.runs.dry_run import Forecast
from arena.text import count, listing


def print_forecast(forecast: Forecast, output: str) -> None:
    data = forecast.to_json()
    if output == "json":
        print_json(data)
    elif output == "csv":
        del data["faults"]
        print_csv(list(data), [list(data.values())])
    else:
        markdown = output == "markdown"
        time = f"about {duration(max(forecast.seconds, 1))} with {count(forecast.jobs, 'job')}"
        row = [f"{forecast.matches:,}", time, f"about {_size(forecast.disk_bytes)}"]
        print(grid(["Matches", "Time", "Disk"], [row], ("Time", "Disk"), markdown))
        print(
            f"\nFrom a sample of {count(forecast.sample_matches, 'match')} by "
            f"{forecast.sample_bots} of the {forecast.bots:,} bots. No run was written."
        )
        if forecast.at_most:
            print("This is for the whole budget. An adaptive stage stops sooner if it is settled.")
        for bot, kinds in forecast.faults.items():
            faults = listing([count(times, f"{kind} fault") for kind, times in kinds.items()])
            print(f"\n{escaped(bot, markdown)} had {faults}. To see why, use `arena check`.")


def _size(size: int) -> str:
    """To two figures, since it is a rough estimate."""
    unit, scale = ("GB", 1e9) if size >= 1e9 else ("MB", 1e6) if size >= 1e6 else ("kB", 1e3)
    return f"{round(size, 2 - len(str(size))) / scale:,g} {unit}"
