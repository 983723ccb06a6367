"""hushroom debug"""

from collections.abc import Sequence
from typing import Annotated

import typer

from hushroom.cli.options import BOT_HELP, AsJson, ResultsFile, checked
from hushroom.cli.replay import SEAT_HELP, chosen_game, chosen_seat
from hushroom.cli.terminal import Display, print_json, say
from hushroom.commands.debug import Change, Rerun, earlier_games, rerun_seat
from hushroom.commands.play import EXTERNAL, prepare
from hushroom.commands.settings import SANDBOX
from hushroom.commands.venue import open_venue
from hushroom.errors import InputError
from hushroom.results.reader import open_results
from hushroom.seats.external import External
from hushroom.text import counted, one_line

_MOST_CHANGES_SHOWN = 10
_ARGUMENTS_HELP = (
    "NUMBER is the game's, as `export --games` lists (default: the first). "
    f"Without a BOT, you launch one by hand. {BOT_HELP}"
)
_EARLIER_HELP = "First rerun the games that this seat's process had already played."


def debug(
    file: ResultsFile,
    seat: Annotated[str, typer.Option(help=SEAT_HELP)],
    words: Annotated[
        list[str] | None, typer.Argument(metavar="[NUMBER] [BOT]", help=_ARGUMENTS_HELP)
    ] = None,
    earlier: Annotated[bool, typer.Option("--earlier", help=_EARLIER_HELP)] = False,
    sandbox: Annotated[str, typer.Option(help="For a BOT: auto, required or off.")] = "auto",
    as_json: AsJson = False,
) -> None:
    """Rerun one seat of a stored game against its recorded messages, under your own debugger."""
    number, bot = _game_and_bot(words or [])
    mode = checked({"sandbox": sandbox}, [SANDBOX])["sandbox"]
    display = Display(verbose=True, bar=False)
    with open_results(file) as results:
        game = chosen_game(results, number)
        index = chosen_seat(results, game, seat)
        if not game.record.first_ids[index]:
            raise InputError(
                f"That seat never connected in game {game.id}, so it was sent nothing. "
                "Run `hushroom check` on its bot."
            )
        before = earlier_games(results, game, index)
        with open_venue("off" if bot == EXTERNAL else mode, display, [file.parent]) as workspace:
            [contender] = prepare([bot], results.game, workspace, display, External())
            games = [*before, game] if earlier else [game]
            rerun = rerun_seat(results, games, index, contender.program, workspace, display)
    if as_json:
        facts = {"game": results.game.name, "number": game.id, "seat": index}
        changes = [change._asdict() for change in rerun.changes]
        counts = {"requests": rerun.requests, "sent": rerun.sent}
        print_json(facts | counts | {"changes": changes})
        return
    _print_changes(rerun)
    if rerun.changes and before and not earlier:
        say(
            f"The recorded process had already played {counted(len(before), 'game')}. "
            "If the bot keeps state between games, add --earlier."
        )


def _game_and_bot(words: Sequence[str]) -> tuple[int | None, str]:
    numbered = bool(words) and words[0].isascii() and words[0].isdigit() and len(words[0]) < 20
    bots = words[numbered:]
    if len(bots) > 1:
        raise InputError("After the file, give at most a game's number and then one bot.")
    return int(words[0]) if numbered else None, bots[0] if bots else EXTERNAL


def _print_changes(rerun: Rerun) -> None:
    for change in rerun.changes[:_MOST_CHANGES_SHOWN]:
        say(one_line(f"game {change.number}, turn {change.turn}, {change.ask}:"), "bold")
        for line in _sides_of(change):
            say(f"  {one_line(line)}")
    if rerun.sent < rerun.requests:
        say(f"The bot stopped at request {rerun.sent} of {rerun.requests}.", "bold")
    elif rerun.changes:
        say(f"{len(rerun.changes):,} of {counted(rerun.requests, 'move')} changed.", "bold")
    else:
        repeated = f", with the same {counted(rerun.faults, 'fault')}" if rerun.faults else ""
        say(f"Nothing changed in {counted(rerun.requests, 'move')}{repeated}.", "bold")
    if len(rerun.changes) > _MOST_CHANGES_SHOWN:
        say(f"The first {_MOST_CHANGES_SHOWN} are shown. --json lists them all.")
    if rerun.changes[1:]:
        say("The bot is always told the recorded game, so the first change matters most.")


def _sides_of(change: Change) -> list[str]:
    return [
        f"{when} {f'a fault: {fault}' if fault else move}"
        for when, move, fault in (
            ("recorded:", change.recorded, change.recorded_fault),
            ("now:     ", change.move, change.fault),
        )
    ]
