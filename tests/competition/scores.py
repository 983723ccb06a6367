"""Results files with planted scores, and no moves."""

import random

from hushroom.commands.standings import Standings
from hushroom.games import Entrant
from hushroom.games.registry import find_game
from hushroom.match.record import GameRecord, Played, Thinking
from hushroom.results.reader import Team, open_results
from hushroom.results.store import BatchPlan, open_store

CAP = 1000


def luck(*key, mean=18):
    """Turns to escape: skewed, and the same for the same key."""
    return 1 + int(random.Random(repr(key)).expovariate(1 / mean))


def abandoned_by(culprits, teams):
    return [CAP if team in culprits else None for team in teams]


def plant(path, teams, score, deals=20, *, game="escape", quarantined=(), order=None, **settings):
    """`score(teams, deal)` gives one score for all, a list with one for each, or None if unplayed.

    A team whose name begins with "~" is a yardstick. `order` shuffles the order of storing.
    """
    rules = find_game(game)
    defaults = {setting.name: setting.default for setting in rules.competition_settings}
    if game == "escape":
        settings = defaults | {"rooms": [], "max_turns": CAP} | settings
    divisions = rules.divisions([Entrant(team) for team in sorted(teams)], settings)
    games = [
        (division.name, lineup, deal)
        for division in divisions
        for lineup in division.lineups
        for deal in range(1, deals + 1)
    ]
    if order:
        order.shuffle(games)
    with open_store(path) as store:
        store.connection.execute("PRAGMA synchronous = OFF")
        store.begin("competition", game, "seed", settings)
        field = [Team(team, "yardstick" if team[0] == "~" else "entrant", team) for team in teams]
        store.set_field(field, {}, divisions, [])
        complete = True
        for number, (division, lineup, deal) in enumerate(games, 1):
            if (scores := score(lineup.teams, deal)) is None:
                complete = False
                continue
            counted = [team for team in lineup.teams if team[0] == "~"] or lineup.teams
            plan = BatchPlan(str(number), division, lineup, lineup.teams, counted, range(0))
            record = _record(game, lineup, deal, scores)
            store.add(plan, Played([record], [], "sandbox", "fair", 0.0), number)
        for division in divisions:
            store.set_quarantined(division.name, quarantined)
        store.note(complete=complete)
    return path


def standings_of(path):
    with open_results(path) as results:
        return Standings(results)


def rows_of(path):
    return {row["team"]: row for row in standings_of(path).standings}


def _record(game, lineup, deal, scores):
    if isinstance(scores, list):
        outcome = "abandoned"
    else:
        outcome, scores = "capped" if scores == CAP else "escaped", [scores] * len(lineup.teams)
    seats, thinking = [scores[side] for side in lineup.sides], [Thinking(0, 0, 0)] * len(scores)
    outcome = outcome if game == "escape" else "finished"
    return GameRecord(deal, outcome, seats, [], [], [], [0] * len(seats), thinking, b"", b"")
