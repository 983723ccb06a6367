"""hushroom play"""

from pathlib import Path
from typing import Annotated, Any

import typer

from hushroom.cli.options import BOT_HELP, AsJson, Flags, checked, with_flags
from hushroom.cli.tables import print_standings
from hushroom.cli.terminal import Display, print_json, say
from hushroom.commands.play import (
    EXTERNAL,
    open_new_store,
    play_friendly,
    prepare,
    team_names,
)
from hushroom.commands.settings import MOST_GAMES, RUN_SETTINGS, given_seed
from hushroom.commands.venue import open_venue
from hushroom.errors import InputError
from hushroom.games import Setting
from hushroom.games.chance import new_seed
from hushroom.games.registry import find_game
from hushroom.isolation.capacity import workers_that_fit
from hushroom.match.record import GameRecord
from hushroom.results.export import game_json
from hushroom.results.narration import result_line
from hushroom.seats.external import External
from hushroom.wire.door import Address

_SETTINGS = (
    Setting("games", int, 1, "how many games to play", 1, MOST_GAMES),
    *RUN_SETTINGS,
    Setting("quiet", bool, False, "don't show what bots print, nor their faults as they happen"),
    Setting("verbose", bool, False, "show all of those, however many there are"),
)
_MOST_GAMES_LISTED = 10


@with_flags(_SETTINGS, lambda game: game.play_settings)
def play(
    game_name: Annotated[str, typer.Argument(metavar="GAME", help="The game to play.")],
    bots: Annotated[
        list[str],
        typer.Argument(metavar="BOT...", help=f"{BOT_HELP} `{EXTERNAL}` is one that you launch."),
    ],
    out: Annotated[Path | None, typer.Option(help="Keep the games in this new file.")] = None,
    listen: Annotated[
        str | None,
        typer.Option(
            metavar="[HOST][:PORT]",
            help=f"Take `{EXTERNAL}` seats over encrypted TCP (default host: 127.0.0.1).",
        ),
    ] = None,
    as_json: AsJson = False,
    *,
    flags: Flags,
) -> None:
    """Play some games between bots, and show what they print."""
    game = find_game(game_name)
    values = checked(flags, _SETTINGS, game.play_settings)
    values["seed"] = given_seed(values) or new_seed()
    options = {setting.name: values[setting.name] for setting in game.play_settings}
    lineup = game.lineup(team_names(bots), options)
    workers_that_fit(len(lineup.sides), 1)
    if listen is not None and EXTERNAL not in bots:
        raise InputError(f"--listen is for seats that you launch. Give `{EXTERNAL}` as a bot.")
    external = External("move_time" in flags, None if listen is None else Address.parse(listen))
    games: list[Any] = []
    decisions = 0

    def on_game(record: GameRecord) -> None:
        nonlocal decisions
        decisions += record.decisions
        if as_json:
            games.append(game_json(record))
        elif values["games"] <= _MOST_GAMES_LISTED:
            games.append(f"deal {record.deal} {result_line(lineup, record)}")

    display = Display(verbose=values["verbose"], bar=EXTERNAL not in bots)
    with (
        open_venue(values["sandbox"], display, [out.parent] if out else []) as workspace,
        open_new_store(out, workspace) as store,
    ):
        with display:
            contenders = prepare(bots, game, workspace, display, external)
            seconds = play_friendly(
                game, lineup, contenders, values, workspace, store, display, on_game
            )
        if as_json:
            facts = {"isolation": store.isolation(), "clock": store.clock(), "decisions": decisions}
            facts |= {"play_seconds": seconds, "teams": lineup.teams, "games": games}
            print_json({"game": game.name, "seed": values["seed"], **facts})
            return
        for line in games:
            say(line)
        print_standings(store, head_to_head=False)
    say(f"To play the same games again, add --seed {values['seed']}", "dim")
