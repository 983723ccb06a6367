"""hushroom demo"""

from pathlib import Path
from typing import Annotated, Any

import typer

from hushroom.cli.options import AsJson, Flags, checked, with_flags
from hushroom.cli.tables import print_standings
from hushroom.cli.terminal import Display, print_json, say
from hushroom.commands.compete.contest import compete
from hushroom.commands.settings import COMPETITION_SETTINGS, RUN_SETTINGS, Competition
from hushroom.errors import InputError
from hushroom.games import Game
from hushroom.games.registry import find_game, game_names
from hushroom.results.export import standings_json
from hushroom.results.reader import open_results
from hushroom.results.store import open_store
from hushroom.submissions.bundled import bundled_names

_BOTS = ("champion", "example", "random")


@with_flags(RUN_SETTINGS)
def demo(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write.")] = Path(
        "hushroom-demo"
    ),
    as_json: AsJson = False,
    *,
    flags: Flags,
) -> None:
    """Run a small competition of the bundled bots in every game, and write its report."""
    given = checked(flags, RUN_SETTINGS)
    summaries, files = [], []
    for game in (find_game(name) for name in game_names() if bundled_names(name)):
        file = out / f"{game.name}.hushroom"
        files.append(file)
        _remove_earlier_demo(file)
        with Display() as display:
            compete(_competition(game, file, given), display, allow_seen_deals=False)
        with open_results(file) as results:
            if as_json:
                summaries.append(standings_json(results))
            else:
                print_standings(results, head_to_head=False)
                say("")
    front = _write_reports(files, out)
    if as_json:
        print_json({"competitions": summaries, "report": str(front)})
    say(f"The results are in {out}. Open the report in a browser:", stderr=as_json)
    say(front.resolve().as_uri(), "bold", stderr=as_json)


def _write_reports(files: list[Path], out: Path) -> Path:
    """Returns the page that leads to them all."""
    from hushroom.report.folder import Folder
    from hushroom.report.names import Names
    from hushroom.report.site import FRONT_PAGE, Site, overview

    sites = []
    for file in files:
        with open_results(file) as results:
            sites.append(Site(results, Names(results, aliased=False), has_parent=True))
            Folder(out / results.game.name).write(sites[-1].files)
    Folder(out).write(overview(sites))
    return out / FRONT_PAGE


def _competition(game: Game, file: Path, given: dict[str, Any]) -> Competition:
    values = {each.name: each.default for each in COMPETITION_SETTINGS + game.competition_settings}
    values |= {**game.demo_settings, **given, "out": str(file), "submissions": None}
    return Competition(game, values, {bot: bot for bot in _BOTS if bot in bundled_names(game.name)})


def _remove_earlier_demo(file: Path) -> None:
    if file.exists() and file.stat().st_size:
        with open_store(file) as store:
            teams = [] if store.is_new else store.teams()
            if any(team.team not in _BOTS for team in teams):
                raise InputError(f"{file} holds results of your own. Give the demo another --out.")
    file.unlink(missing_ok=True)
