"""What may and may not change between two runs on one results file."""

import json
from collections.abc import Iterable
from contextlib import suppress

from hushroom.commands.compete.competition import Competition
from hushroom.errors import InputError
from hushroom.games.files import settings_json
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
    if stored["game"] == asked["game"]:
        stored |= results.meta("settings")
        asked |= json.loads(settings_json(competition.fixed))
    differences = [
        f"{name.replace('isolation', 'isolation (--sandbox)')}: it has {stored[name]}, not {value}"
        for name, value in asked.items()
        if stored.get(name, value) != value
    ]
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

    longer = options.for_ or options.games not in (None, results.meta("settings")["games"])
    if longer or identities(stored) != identities(given):
        raise InputError(
            f"{out} is closed, because its seed has been revealed, so nothing can be added to it. "
            "Give a new --out to play on fresh deals."
        )
