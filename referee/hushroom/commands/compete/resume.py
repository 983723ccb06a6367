"""What may and may not change between two runs on one results file."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from math import inf
from typing import Any

from hushroom.commands.compete.competition import Competition
from hushroom.errors import InputError
from hushroom.games.files import settings_json, shown
from hushroom.results.reader import Results, Team, open_results
from hushroom.submissions.earlier import EarlierTeams

_FRESH_FILE = "or give a new --out to start afresh"


def earlier_teams(competition: Competition) -> EarlierTeams:
    """Those of a results file that an earlier version began. For any other file there are none."""
    if out := competition.out:
        with suppress(InputError), open_results(out) as results:  # it may not be begun yet
            if not results.meta("intake"):
                hashes = {t.team: None if t.exclusion else t.bot for t in results.teams()}
                closed = hashes if results.meta("closed") else ()
                return EarlierTeams(hashes, {*competition.options.skip, *closed})
    return EarlierTeams({})


def refuse_other_settings(results: Results, competition: Competition, isolation: str) -> None:
    out = competition.out
    if results.meta("kind") != "competition":
        raise InputError(f"{out} holds the games of `play`, not a competition. Give a new --out.")
    stored = {"game": results.meta("game"), "isolation": results.meta("isolation", isolation)}
    asked = {"game": competition.game.name, "isolation": isolation}
    differences = [
        f"{name.replace('isolation', 'isolation (--sandbox)')}: it has {stored[name]}, not {value}"
        for name, value in asked.items()
        if stored[name] != value
    ]
    if stored["game"] == asked["game"]:
        differences += _differences(results.meta("settings"), competition)
    played, games = results.last_deal(), competition.options.games
    if games and games < played:
        differences.append(f"games: it has {played}, not {games} (games can only be added)")
    if competition.options.given_seed not in (None, results.seed):
        differences.append("seed: it has another (leave the seed out to use that one)")
    if differences:
        listed = "".join(f"\n  {difference}" for difference in differences)
        raise InputError(
            f"{out} was begun with other settings:{listed}\nUse those to resume, {_FRESH_FILE}."
        )


def _differences(stored: dict[str, Any], competition: Competition) -> Iterator[str]:
    """Rosters, swept values and tables can be added, since that changes no game."""
    asked, theirs = _as_stored(competition), competition.of_game
    usual = {k: v for k, v in (("rosters", ["tables"]), ("sweep", [])) if k not in theirs}
    stored, asked = usual | stored, usual | asked
    swept = {*competition.sweep, *(stored["sweep"] if "sweep" in usual else ())}
    growing = {*competition.sweep, *usual} - {"sweep"}
    for name, value in asked.items():
        had = stored.get(name, value)
        if name in swept and stored["sweep"] != asked["sweep"]:
            continue
        lost = [each for each in had if each not in value] if name in growing else [had]
        if lost and had != value:
            names = [*map(shown, value if name in growing else [value])]
            if edited := [shown(x) for x in lost if isinstance(x, dict) and shown(x) in names]:
                yield f"{name}: {', '.join(edited)} has been edited since it was played"
            else:
                hint = " (these can only be added to)" * (name in growing)
                yield f"{name}: it has {_listed(had)}, not {_listed(value)}{hint}"
    if (tables := competition.options.tables) and tables < stored.get("tables", inf):
        had = stored.get("tables", "every seating")
        yield f"tables: it has {had}, not {tables} (tables can only be added)"


def _as_stored(competition: Competition) -> dict[str, Any]:
    return dict(json.loads(settings_json(competition.fixed)))


def _listed(value: Any) -> str:
    return str([*map(shown, value)] if isinstance(value, list) else shown(value))


def refuse_teams_that_saw_deals(results: Results, teams: Iterable[Team]) -> None:
    """Anybody who has seen one hand of a deal can write a bot that knows the other three."""
    if not results.meta("handed_out"):
        return
    known = {None, *results.bots()}
    new = [team.team for team in teams if team.role == "entrant" and team.bot not in known]
    if new:
        raise InputError(
            f"Games of this competition have been handed out (by `{results.meta('handed_out')}`), "
            f"so a new submission could know its deals: {', '.join(new)}. Give a new --out to play "
            "everybody on fresh deals. If you trust it, add --allow-seen-deals."
        )


def refuse_additions(results: Results, competition: Competition, given: Iterable[Team]) -> None:
    """For a closed file. A yardstick's code may differ, as it changes with Hushroom's version.

    So may an excluded team's, since a later version may find a bot where this one found none.
    """
    stored, out, options = results.teams(), competition.out, competition.options
    may_differ = {t.team for t in stored if t.role == "yardstick" or t.exclusion}

    def identities(teams: Iterable[Team]) -> set[tuple[str, str, str | None]]:
        return {(t.team, t.role, None if t.team in may_differ else t.bot) for t in teams}

    settings, asked = results.meta("settings"), _as_stored(competition)
    longer = options.for_ or options.games not in (None, settings["games"])
    wider = options.tables not in (None, settings.get("tables")) or any(
        settings.get(name) != asked.get(name) for name in ("rosters", *competition.sweep)
    )
    if longer or wider or identities(stored) != identities(given):
        raise InputError(
            f"{out} is closed, because its seed has been revealed, so nothing can be added to it. "
            "Give a new --out to play on fresh deals."
        )
