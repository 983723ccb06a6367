"""hushroom compare"""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from hushroom.cli.options import BOT_HELP, AsJson, Flags, checked, with_flags
from hushroom.cli.terminal import Display, print_json, print_table, say
from hushroom.commands.compare.comparison import Comparison
from hushroom.commands.compare.sequential import Difference
from hushroom.commands.compare.tally import Tally
from hushroom.commands.play import EXTERNAL, open_new_store, prepare, team_names
from hushroom.commands.settings import MOST_GAMES, RUN_SETTINGS, given_seed
from hushroom.commands.venue import open_venue
from hushroom.errors import InputError
from hushroom.games import Game, Lineup, Setting
from hushroom.games.chance import new_seed
from hushroom.games.registry import find_game
from hushroom.seats.external import External
from hushroom.text import counted, one_line

_SETTINGS = (Setting("games", int, 200, "the most deals to play", 1, MOST_GAMES), *RUN_SETTINGS)
_WITH_HELP = "A bot that each of the two plays with, in place of meeting only the other or itself."


@with_flags(_SETTINGS, lambda game: game.play_settings)
def compare(
    first: Annotated[str, typer.Argument(metavar="A", help=BOT_HELP)],
    second: Annotated[str, typer.Argument(metavar="B", help="The bot to measure it against.")],
    game_name: Annotated[str, typer.Option("--game", help="The game that they play.")],
    company: Annotated[
        list[str] | None, typer.Option("--with", metavar="BOT", help=_WITH_HELP)
    ] = None,
    out: Annotated[Path | None, typer.Option(help="Keep the games in this new file.")] = None,
    as_json: AsJson = False,
    *,
    flags: Flags,
) -> None:
    """Play two bots on the same deals, until it is clear which is better."""
    game, bots = find_game(game_name), [first, second, *(company or ())]
    if EXTERNAL in bots:
        raise InputError(f"compare launches its bots many times, so it cannot take `{EXTERNAL}`.")
    values = checked(flags, _SETTINGS, game.play_settings)
    values["seed"] = given_seed(values) or new_seed()
    teams = team_names(bots)
    options = {setting.name: values[setting.name] for setting in game.play_settings}
    lineups = game.compared_lineups(teams[:2], teams[2:], options)
    display = Display()
    with (
        open_venue(values["sandbox"], display, [out.parent] if out else []) as workspace,
        open_new_store(out, workspace) as store,
        display,
    ):
        contenders = prepare(bots, game, workspace, display, External())
        tally, difference = Comparison(game, lineups, contenders, values, display).play(
            workspace, store
        )
    if as_json:
        facts = {"game": game.name, "seed": values["seed"], "isolation": workspace.isolation}
        print_json(facts | game.labels(lineups[0]) | _as_json(game, tally, difference))
        return
    _print_scores(game, lineups[0], teams[2:], tally)
    say(f"\n{one_line(_difference_in_words(tally, difference))}")
    say(one_line(_verdict_in_words(game, tally, difference, values["games"])), "bold")
    say(f"To play the same games again, add --seed {values['seed']}", "dim")


def _better(game: Game, tally: Tally, difference: Difference) -> str | None:
    if not difference.sign:
        return None
    return tally.pair[(difference.sign > 0) == game.lower_is_better]


def _deals_won(game: Game, tally: Tally, team: str) -> int:
    direction = 1 if (team == tally.pair[0]) != game.lower_is_better else -1
    return sum(direction * each > 0 for each in tally.differences())


def _as_json(game: Game, tally: Tally, difference: Difference) -> dict[str, Any]:
    bots = [
        {
            "team": team,
            "mean": tally.mean(team),
            "deals_won": _deals_won(game, tally, team),
            "faults": tally.faults[team],
            **{name: tally.outcomes[team][name] for name in game.counted_outcomes},
        }
        for team in tally.pair
    ]
    better = _better(game, tally, difference)
    return {
        "deals": tally.deals,
        "deals_counted": len(tally.differences()),
        "bots": bots,
        "difference": difference.mean,
        "low": difference.low,
        "high": difference.high,
        "verdict": "different" if better else "identical" if difference.identical else "unclear",
        "better": better,
    }


def _print_scores(game: Game, lineup: Lineup, company: Sequence[str], tally: Tally) -> None:
    title = [game.title, *(f"{key} {value}" for key, value in game.labels(lineup).items())]
    title += [f"with {' and '.join(company)}"] if company else []
    title += [f"{'lower' if game.lower_is_better else 'higher'} is better"]
    rows = [
        [
            team,
            "-" if (mean := tally.mean(team)) is None else f"{mean:,.2f}",
            _deals_won(game, tally, team),
            *(tally.outcomes[team][name] for name in game.counted_outcomes),
            tally.faults[team],
        ]
        for team in tally.pair
    ]
    header = ["Bot", "Mean", "Deals won", *map(str.capitalize, game.counted_outcomes), "Faults"]
    print_table(", ".join(title), header, rows)
    for team, fault in tally.first_faults.items():
        count = counted(tally.faults[team], "fault")
        say(one_line(f"{team} made {count}, so run `check` on it. The first: {fault}"), "yellow")
    if left_out := tally.deals - len(tally.differences()):
        say(f"{counted(left_out, 'deal')} had no score for one of the two, and count for neither.")


def _difference_in_words(tally: Tally, difference: Difference) -> str:
    if difference.mean is None:
        return "No deal gave both a score."
    deals = counted(len(tally.differences()), "deal")
    text = f"{' minus '.join(tally.pair)}: {difference.mean:+,.2f} over {deals}"
    if difference.low is None or difference.high is None:
        return text
    return f"{text} (95% interval {difference.low:+,.2f} to {difference.high:+,.2f})"


def _verdict_in_words(game: Game, tally: Tally, difference: Difference, most: int) -> str:
    if better := _better(game, tally, difference):
        early = f" That was clear after {tally.deals:,} of {most:,} deals."
        return f"{better} is better.{early if tally.deals < most else ''}"
    if difference.identical:
        return "No difference: they scored the same on every deal. Is your change ever reached?"
    if difference.mean is None:
        return "No verdict. Mend the faults first."
    if difference.high is None:
        return "No verdict: that is too few deals. Raise --games."
    margin = difference.high - difference.mean
    return (
        f"No clear difference: a gap under {margin:,.2f} is too small to see in these deals. "
        f"--games {4 * most} would about halve that."
    )
