"""Guess My Hand's charts, and what its viewer is given."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from hushroom.games import State
from hushroom.games.chance import deal_chance
from hushroom.games.guess_my_hand.rules import HAND_SIZE, CardTable, deal, partner_of
from hushroom.games.presentation import Chart, Facts, Point, Presentation

_SIDES = ("North-South", "East-West")
_BIN = 3
_MOST_GAMES_REREAD = 20_000


class TablePresentation(Presentation):
    script = Path(__file__).with_name("viewer.js")
    style = Path(__file__).with_name("viewer.css")

    def charts(self, facts: Facts) -> list[Chart]:
        return [_distributions(facts), _correct_by_turn(facts), _seatings(facts)]

    def opening(self, state: State) -> list[list[str]]:
        assert isinstance(state, CardTable)
        return state.hands

    def frame(self, state: State, moves: Mapping[int, Any]) -> dict[str, Any]:
        assert isinstance(state, CardTable)
        if not state.guessing:
            ((seat, card),) = moves.items()
            return {"seat": seat, "card": card}
        guesses = [moves[seat] for seat in range(4)]
        correct = [state.count_correct(seat, guess) for seat, guess in enumerate(guesses)]
        return {"guesses": guesses, "correct": correct}


def _distributions(facts: Facts) -> Chart:
    points = []
    for team in facts.teams:
        scores = facts.scored(team)["score"]
        for start, games in zip(*np.unique(scores // _BIN * _BIN, return_counts=True), strict=True):
            points.append(Point(team, int(start), int(games) / len(scores), int(start) + _BIN))
    note = "How often each team made each score. The most possible is 156."
    return Chart("histograms", "Score distributions", note, "Score", "Share of games", points)


def _correct_by_turn(facts: Facts) -> Chart:
    sides = {team: facts.scored(team) for team in facts.teams}
    stride = max(1, math.ceil(facts.game_count / _MOST_GAMES_REREAD))
    wanted: dict[int, list[tuple[str, int]]] = defaultdict(list)
    for team, own in sides.items():
        for game, side in own[(own["deal"] - 1) % stride == 0][["game", "side"]].tolist():
            wanted[int(game)].append((team, int(side)))
    hands_of = cache(lambda number: deal(deal_chance(facts.seed, number)))
    games: dict[str, list[list[int]]] = {team: [] for team in sides}
    for game in sorted(wanted):
        number, steps = facts.moves(game)
        correct = _correct_of_sides(steps, hands_of(number))
        for team, side in wanted[game]:
            games[team].append(correct[side])
    points = [
        Point(team, turn, float(both_partners) / 2)
        for team, rows in games.items()
        if rows
        for turn, both_partners in enumerate(np.mean(rows, axis=0), 1)
    ]
    note = "How many cards of a guess were right. A guess on turn i names 13 - i cards."
    note += f" Taken from one deal in {stride}." * (stride > 1)
    return Chart("lines", "Mean c by turn", note, "Turn", "Mean c", points)


def _correct_of_sides(steps: Iterable[list[Any]], hands: list[list[str]]) -> list[list[int]]:
    """Each partnership's c on each turn, read straight from the moves: `Replay` is much slower."""
    hidden = [set(hand) for hand in hands]
    correct = [[0] * (HAND_SIZE - 1) for _ in _SIDES]
    for number, moves in enumerate(steps):
        turn, exposer = divmod(number, 5)
        if exposer < 4:
            hidden[exposer].remove(moves[0])
            continue
        for seat, guess in enumerate(moves):
            correct[seat % 2][turn] += len(hidden[partner_of(seat)].intersection(guess or ()))
    return correct


def _seatings(facts: Facts) -> Chart:
    points = []
    for team in facts.teams:
        own = facts.scored(team)
        for side, name in enumerate(_SIDES):
            if len(scores := own["score"][own["side"] == side]):
                points.append(Point(team, name, float(scores.mean())))
    note = "North exposes first. The figure beside a team is its gain from sitting North-South."
    note += _edge_of_playing_first(facts)
    return Chart("dots", "North-South against East-West", note, "Seats", "Mean score", points)


def _edge_of_playing_first(facts: Facts) -> str:
    """Each team is compared with itself, on the deals that it played from both sides."""
    own_sides = [facts.scored(team) for team in facts.teams]
    size = 1 + max((int(own["deal"].max()) for own in own_sides if len(own)), default=0)
    edges, teams = np.zeros(size), np.zeros(size)
    for own in own_sides:
        slots = (own["deal"] * 2 + own["side"]).astype(int)
        games = np.bincount(slots, minlength=2 * size).reshape(size, 2)
        totals = np.bincount(slots, own["score"], minlength=2 * size).reshape(size, 2)
        both = games.all(axis=1)
        means = totals[both] / games[both]
        edges[both] += means[:, 0] - means[:, 1]
        teams[both] += 1
    mean, low, high = facts.estimate(edges, teams)
    if mean is None or low is None or high is None:
        return ""
    verdict = "no clear effect" if low <= 0 <= high else "a help" if mean > 0 else "a handicap"
    return (
        f" Over all teams it is {mean:+.2f} points "
        f"(95% interval {low:+.2f} to {high:+.2f}): {verdict}."
    )
