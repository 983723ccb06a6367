"""The pages that play one game."""

from typing import Any

from hushroom.games import Game
from hushroom.match.record import side_scores
from hushroom.report.names import Names
from hushroom.report.pages import presentation_of, render, viewer_assets
from hushroom.report.replays import replay_data
from hushroom.results.reader import Results, StoredGame

MOST_MOVES_IN_A_FILE = 1_000_000


def viewer_page(
    results: Results, game: StoredGame, most_steps: int, seat: int | None = None, /, **site: Any
) -> bytes:
    presentation = presentation_of(results.game)
    titles = {division.name: division.title for division in results.divisions()}
    return render(
        "replay",
        viewer_assets(presentation),
        stored=game,
        division=titles.get(game.batch.division, game.batch.division),
        scores=side_scores(game.lineup, game.record.scores),
        data=replay_data(results, game, presentation, most_steps) | {"firstSeat": seat},
        **site,
    )


def own_seat(game: StoredGame, team: str) -> int:
    """Where to open a team's game: on a seat that was lost, or else on one with a fault."""
    seats = game.lineup.seats_of(team)
    troubled = [loss.seat for loss in game.record.losses] + [f.seat for f in game.record.faults]
    return next(filter(set(seats).__contains__, troubled), seats[0])


def single_file(results: Results, game: StoredGame, seat: int | None) -> bytes:
    """A page that needs no other file. It opens on this seat's view, or on the truth."""
    game = Names(results, aliased=False).game(game)
    most_steps = MOST_MOVES_IN_A_FILE // len(game.lineup.sides)
    return viewer_page(results, game, most_steps, seat, game=results.game, root=None, links={})


def live_page(game: Game) -> bytes:
    """It holds no game. That comes over a socket."""
    feed = "live.css", "setup.js", "moves.js", "live.js"
    return render("live", viewer_assets(presentation_of(game), feed), game=game, root=None)
