"""hushroom compete"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from hushroom.cli.options import AsJson, Flags, with_flags
from hushroom.cli.results import show_standings
from hushroom.cli.tables import print_exclusions
from hushroom.cli.terminal import (
    Display,
    print_json,
    print_table,
    refuse_to_replace_results,
    replacing,
    say,
)
from hushroom.commands.compete.contest import compete as run_competition
from hushroom.commands.compete.forecast import Forecast, forecast
from hushroom.commands.settings import COMPETITION_SETTINGS, Competition, read_competition
from hushroom.errors import InputError
from hushroom.results.export import exclusion_json, write_standings
from hushroom.results.reader import open_results
from hushroom.text import counted, duration


@with_flags(COMPETITION_SETTINGS, lambda game: game.competition_settings)
def compete(
    source: Annotated[
        Path,
        typer.Argument(metavar="FOLDER|FILE.toml", help="The submissions, or a competition file."),
    ],
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only show the teams, the games and the time.")
    ] = False,
    allow_seen_deals: Annotated[
        bool,
        typer.Option("--allow-seen-deals", help="Admit a new bot after games were handed out."),
    ] = False,
    as_json: AsJson = False,
    *,
    flags: Flags,
) -> None:
    """Run a class competition. Run it again to resume, or to add late teams."""
    competition = read_competition(source, flags)
    if dry_run:
        with Display() as display:
            expected = forecast(competition, display)
        (_print_forecast_json if as_json else _print_forecast)(competition, expected)
        return
    out, gradebook = competition.path("out"), competition.path("csv")
    if gradebook:
        refuse_to_replace_results(gradebook)
        if gradebook.is_dir() or (out and gradebook.resolve() == out.resolve()):
            raise InputError(f"--csv needs a file of its own, not {gradebook}. Try grades.csv.")
    try:
        with Display() as display:
            run_competition(competition, display, allow_seen_deals=allow_seen_deals)
    except KeyboardInterrupt:
        print("Stopped. Run the same command to go on from here.", file=sys.stderr)
        raise
    assert out is not None
    with open_results(out) as results:
        show_standings(results, as_json=as_json)
        if gradebook:
            with replacing(gradebook) as file:
                file.write(
                    "\ufeff" * any(not t.team.isascii() for t in results.teams())
                )  # for Excel
                write_standings(results, file)
    say(f"The results are in {out}{f' and {gradebook}' if gradebook else ''}.", stderr=as_json)


def _print_forecast(competition: Competition, expected: Forecast) -> None:
    playing = [team for team in expected.teams if not team.exclusion]
    rows = ([team.team, team.source, (team.bot or "")[:12]] for team in playing)
    print_table(counted(len(playing), "team"), ["team", "submission", "hash"], rows, left=[0, 1, 2])
    print_exclusions(team for team in expected.teams if team.exclusion)
    divisions = expected.divisions
    print_table(
        competition.game.title,
        ["division", "games", "still to play", "time"],
        ([d.title, f"{d.games:,}", f"{d.games_to_play:,}", duration(d.seconds)] for d in divisions),
    )
    games = counted(sum(each.games_to_play for each in divisions), "game")
    bound = "at least" if any(each.cut_short for each in divisions) else "about"
    say(f"\n{games} to play, in {bound} {duration(sum(each.seconds for each in divisions))}.")
    for each in divisions:
        if each.cut_short:
            slow = "; ".join(" with ".join(teams) for teams in each.cut_short)
            say(f"{each.title} may take far longer. A game was too long to time for: {slow}.")
    say("That estimate comes from a few timed games. Nothing was stored.", "dim")


def _print_forecast_json(competition: Competition, expected: Forecast) -> None:
    teams, divisions = expected.teams, expected.divisions
    print_json(
        {
            "game": competition.game.name,
            "isolation": expected.isolation,
            "teams": [team.team for team in teams if not team.exclusion],
            "excluded": [
                exclusion_json(t.team, t.exclusion, t.output) for t in teams if t.exclusion
            ],
            "games": sum(each.games for each in divisions),
            "games_to_play": sum(each.games_to_play for each in divisions),
            "estimated_seconds": round(sum(each.seconds for each in divisions), 1),
        }
    )
