"""The course's questions 1 to 4: random players, two players, growth, and learning strangers."""

import tempfile
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from hushroom_bots.escape.champion import Champion
from hushroom_bots.escape.champion.guest import Guest
from hushroom_bots.escape.champion.timetable import plan_for
from hushroom_sdk import Result
from scripts.escape.compiler import build
from scripts.escape.measure import Mean, mean, time_to_escape, turns
from scripts.escape.tune import Trial, simulator
from scripts.questions.exact import lower_bound, random_time
from scripts.questions.guess_my_hand import save

GROWTH_GAMES = {3: 1000, 10: 300, 30: 200, 101: 1000, 200: 1000, 1000: 400, 4000: 200}
SMALLEST_SIMULATED_ROOM = 101  # from here up, the bot itself would take an hour
RHYTHMS = {"odd-home": 2, "third-turn": 3, "fourth-turn": 4}


def answer(out: Path, quick: bool) -> None:
    random_players(largest=4 if quick else 6, games=20 if quick else 500)
    two_players(games=20 if quick else 1000)
    learning(games=2 if quick else 25)
    growth(out, {3: 20, 10: 4, 50: 2} if quick else GROWTH_GAMES)


def random_players(largest: int, games: int) -> None:
    print(f"1. Rooms of random players, {games} games each")
    for players in range(3, largest + 1):
        measured = time_to_escape(["random"], games, players=players)
        exact, staying = random_time(players), random_time(players, may_stay=True)
        print(f"   n = {players}: exactly {exact:.3f}, measured {measured}", end="")
        print(f"; exactly {staying:.3f} if a lone player may stay")


def two_players(games: int) -> None:
    scores = turns([Champion], games, players=2)
    escaped = mean([100 * (score == 1) for score in scores])
    later = sum(1 < score < max(scores) for score in scores)
    print(f"2. Of {games} games of two, {escaped}% end on turn 1, and {later} on a later turn")


def growth(out: Path, games: dict[int, int]) -> None:
    print("3. The co-ordinated champion")
    means: dict[int, Mean] = {}
    for players, count in games.items():
        means[players] = champion_time(players, count)
        print(f"   n = {players}: {means[players]} in {count} games", end="")
        print(f", lower bound {lower_bound(players):.2f}", flush=True)
    plot_growth(means, out / "escape-growth.svg")


def champion_time(players: int, games: int) -> Mean:
    if players < SMALLEST_SIMULATED_ROOM:
        return time_to_escape(["champion"], games, players=players)
    with (
        tempfile.TemporaryDirectory() as scratch,
        simulator(build("play_relay", Path(scratch)), players) as room,
    ):
        return mean(room.turns(Trial(plan_for(players)), games))


def plot_growth(means: dict[int, Mean], path: Path) -> None:
    rooms = list(means)
    values, margins = zip(*means.values(), strict=True)
    figure = Figure(figsize=(6, 3.4), layout="constrained")
    axes = figure.subplots()
    axes.errorbar(rooms, values, margins, marker="o", markersize=4, label="champion")
    axes.plot(rooms, rooms, ":", color="grey", label="n")
    axes.plot(rooms, [lower_bound(players) for players in rooms], "k--", label="lower bound")
    axes.set(xscale="log", xlabel="players, n", ylabel="turns to escape")
    axes.set(ylim=(0, 1.1 * float(np.add(values, margins).max())))
    axes.set_xticks(rooms, map(str, rooms))
    axes.minorticks_off()
    axes.legend(frameon=False, loc="upper left")
    save(figure, path)


def learning(games: int) -> None:
    class Watched(Champion):
        def end(self, result: Result) -> None:
            assert isinstance(self.strategy, Guest)
            beliefs.append(self.strategy.period)

    class Unlearning(Champion):
        def start(self) -> None:
            super().start()
            assert isinstance(self.strategy, Guest)
            self.strategy.keep_time = lambda: None  # type: ignore[method-assign]

    print(f"4. Nine champions beside nine strangers, {games} games each")
    for name, period in RHYTHMS.items():
        beliefs: list[int] = []
        learned, fixed = (
            mean(turns([bot, name], games, players=18, max_turns=500))
            for bot in (Watched, Unlearning)
        )
        right = 100 * beliefs.count(period) / len(beliefs)
        print(f"   {name}: {learned} turns, or {fixed} with the period fixed at 2;", end="")
        print(f" {right:.0f}% of seats end on the true period", flush=True)
