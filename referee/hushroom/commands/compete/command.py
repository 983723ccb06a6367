"""The function behind `hushroom compete`."""

from os import PathLike
from pathlib import Path
from typing import Any, Literal, overload

from hushroom.commands.compete.competition import read_competition
from hushroom.commands.compete.forecast import Forecast, forecast
from hushroom.commands.compete.run import run_competition
from hushroom.commands.outputs import refuse_to_replace_results, replacing
from hushroom.commands.progress import Display
from hushroom.commands.standings import ResultsFile
from hushroom.errors import InputError
from hushroom.results.export import write_standings
from hushroom.results.reader import open_results


@overload
def compete(source: str | PathLike[str], *, dry_run: Literal[True], **flags: Any) -> Forecast: ...
@overload
def compete(
    source: str | PathLike[str], *, dry_run: Literal[False] = False, **flags: Any
) -> ResultsFile: ...
def compete(
    source: str | PathLike[str],
    *,
    dry_run: bool = False,
    allow_seen_deals: bool = False,
    **flags: Any,
) -> ResultsFile | Forecast:
    """Run or resume a competition, from a folder or archive of bots, or a competition file.

    The keywords are `hushroom compete`'s flags.
    """
    competition = read_competition(Path(source), flags)
    out, csv = competition.out, competition.csv
    with Display() as display:
        if dry_run:
            return forecast(competition, display)
        if out is None:
            raise InputError(
                "Where should the results go? Add, for example, --out results.hushroom."
            )
        if csv:
            refuse_to_replace_results(csv)
            if csv.is_dir() or csv.resolve() == out.resolve():
                raise InputError(f"--csv needs a file of its own, not {csv}. Try grades.csv.")
        run_competition(competition, out, display, allow_seen_deals=allow_seen_deals)
    if csv:
        with open_results(out) as results, replacing(csv) as file:
            file.write("\ufeff" * any(not t.team.isascii() for t in results.teams()))  # for Excel
            write_standings(results, file)
    return ResultsFile(out, csv)
