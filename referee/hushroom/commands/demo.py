"""`demo`: a small competition of the bundled bots in every game, and its report."""

from collections.abc import Iterator
from pathlib import Path

from hushroom.commands.compete.competition import CompeteOptions, Competition
from hushroom.commands.compete.run import run_competition
from hushroom.commands.progress import Display
from hushroom.commands.settings import Flags, read_flags
from hushroom.commands.standings import Standings
from hushroom.errors import InputError
from hushroom.games.registry import installed_games
from hushroom.report.folder import Folder
from hushroom.report.names import Names
from hushroom.report.site import Site, overview
from hushroom.results.reader import open_results
from hushroom.results.store import open_store
from hushroom.submissions.bundled import bundled_names, has_bots_of_ours

_BOTS = ("champion", "example", "random")


def run_demo(out: Path, flags: Flags) -> Iterator[Standings]:
    """Each game's standings as soon as it is played. The report is whole after the last."""
    sites = []
    for game in (game for game in installed_games() if has_bots_of_ours(game.name)):
        settings = read_flags(flags, CompeteOptions, game.competition_settings, game.demo_settings)
        teams = {bot: bot for bot in _BOTS if bot in bundled_names(game.name)}
        competition = Competition(**vars(settings), game=game, submissions=None, teams=teams)
        _remove_earlier_demo(file := out / f"{game.name}.hushroom")
        with Display() as display:
            run_competition(competition, file, display, allow_seen_deals=False)
        with open_results(file) as results:
            yield Standings(results, head_to_head=False)
            sites.append(Site(results, Names(results, aliased=False), has_parent=True))
        Folder(out / game.name).write(sites[-1].files)
    Folder(out).write(overview(sites))


def _remove_earlier_demo(file: Path) -> None:
    if file.exists() and file.stat().st_size:
        with open_store(file) as store:
            teams = [] if store.is_new else store.teams()
            if any(team.team not in _BOTS for team in teams):
                raise InputError(f"{file} holds results of your own. Give the demo another --out.")
    file.unlink(missing_ok=True)
