"""hushroom replay"""

from pathlib import Path
from typing import Annotated, Any

import typer

from hushroom.cli.options import SEAT_HELP, AsJson, ResultsFile
from hushroom.commands.handout import note_deals_shown
from hushroom.commands.outputs import replacing
from hushroom.commands.terminal import print_json, say
from hushroom.errors import InputError
from hushroom.match.replay import Replay
from hushroom.results.export import game_json
from hushroom.results.narration import as_seen_by, whole_game
from hushroom.results.reader import Results, StoredGame, open_results
from hushroom.text import one_line

GameNumber = Annotated[
    int | None,
    typer.Argument(
        metavar="NUMBER", help="Which game, as `export --games` lists (default: the first)."
    ),
]


def replay(
    file: ResultsFile,
    number: GameNumber = None,
    seat: Annotated[str | None, typer.Option(help=f"Only what it was sent. {SEAT_HELP}")] = None,
    html: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write the game as one page, with every seat's view."),
    ] = None,
    logs: Annotated[
        bool, typer.Option("--logs", help="What its bots printed, in all the games they played.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    if html and logs:
        raise InputError("A page never holds logs. Give either --html or --logs.")
    with open_results(file) as results:
        game = results.chosen_game(number)
        index = None if seat is None else results.chosen_seat(game, seat)
        if html:
            from hushroom.report.viewer import single_file

            page = single_file(results, game, index)
        elif logs:
            _print_logs(results, game, index, as_json=as_json)
        elif as_json:
            print_json(_as_json(results, game, index))
        else:
            lines = whole_game(results, game) if index is None else as_seen_by(results, game, index)
            for line in lines:
                print(one_line(line))
    if html:
        with replacing(html, "wb") as sink:
            note_deals_shown(file, "replay --html")
            sink.write(page)
        if as_json:
            print_json({"number": game.id, "out": str(html)})
        opens = "" if seat is None else " It opens on that seat, but holds the whole truth too."
        say(f"Wrote game {game.id}: {html.resolve().as_uri()}{opens}", stderr=as_json)


def _print_logs(results: Results, game: StoredGame, seat: int | None, *, as_json: bool) -> None:
    logs = [log for log in results.logs_of_game(game) if seat in (None, log.seat)]
    if as_json:
        print_json({"number": game.id, "logs": [{"seat": x.seat, "text": x.text} for x in logs]})
        return
    for log in logs:
        label = results.recording(game).setup.label(log.seat)
        say(one_line(f"{label}, from deal {log.deal}:"), "bold")
        say(log.text)
    if not logs:
        say("Nothing was printed.")


def _as_json(results: Results, game: StoredGame, seat: int | None) -> dict[str, Any]:
    facts = {"game": results.game.name, "number": game.id, "deal": game.record.deal}
    if seat is not None:
        messages = [exchange.message for exchange in results.recording(game).transcript(seat)]
        return facts | {"seat": seat, "messages": messages}
    replayed = Replay(results.recording(game))
    moves = [
        {
            "turn": replayed.state.turn,
            "seat": index,
            "move": move,
            "ms": step.time_us(index) / 1000,
        }
        for step in replayed.steps()
        for index, move in step.moves.items()
    ]
    return facts | {
        "teams": [game.lineup.team_at(index) for index in range(len(game.lineup.sides))],
        **game_json(game.record.outcome, game.record.scores, game.record.faults),
        "moves": moves,
    }
