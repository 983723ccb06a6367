"""Playing a lineup again on new deals, to see whether a team's score needs a side channel.

A rerun can wrong an honest bot, whose own choices, pondering or search come out differently
there. So it only says where to look, and the proof is a live experiment.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from hushroom.commands.audit.evidence import Gain, gain_between, odds
from hushroom.commands.audit.paced import PacedBatch, PacedGame
from hushroom.commands.audit.sample import Sample, had_fresh_processes
from hushroom.games.chance import Chance
from hushroom.isolation.launch import Program
from hushroom.match.conditions import Conditions
from hushroom.match.match import Setup
from hushroom.match.record import GameRecord, side_scores
from hushroom.results.reader import Results
from hushroom.running.jobs import Batch
from hushroom.running.pool import Pool, in_order

ALPHA = 1e-5
TIMING_GAIN = 0.05
SANDBOX_GAIN = 0.2  # more, since the stored games may be from another machine and another day
TABLES = 2
GAMES_PER_TABLE = 12
_WORTH_ANOTHER_ROUND = (0.2, 0.05, 0.01, 0.001, 0.0)
_FEWEST_RUNS = 4
_SEARCH_US = 5000
_STARVED_SHARE = 0.6


class Conclusion(NamedTuple):
    gained: bool
    sentence: str


def lenient(conditions: Conditions) -> Conditions:
    """An audit's machine may be slower, and it leaves seats other gaps between their moves."""
    return replace(
        conditions,
        startup_time=3 * conditions.startup_time,
        out_of_turn_time=100 * conditions.out_of_turn_time,
    )


class Experiment:
    """One lineup's new games. They serve every team in it."""

    def __init__(
        self, results: Results, sample: Sample, programs: Sequence[Program], pool: Pool
    ) -> None:
        self._results, self._programs, self._pool = results, programs, pool
        self._lineup = sample.batch.lineup
        stored = [results.stored_game(game_id) for game_id in sample.game_ids]
        self._most_steps = 3 * max(sum(1 for _ in game.record.steps()) for game in stored) + 10
        # A bot that learns is compared only as far into its batch as the new games go.
        self._stored = [g.record for g in stored if len(results.games_before(g)) <= GAMES_PER_TABLE]
        self._runs: list[list[PacedGame]] = []

    def judge(self, team: str, *, newly_sandboxed: bool) -> Conclusion:
        for rounds, worth_another in enumerate(_WORTH_ANOTHER_ROUND, 1):
            if len(self._runs) < rounds * TABLES:
                self._play_round()
            timing = self._timing_gain(team)
            if timing.exceeds(TIMING_GAIN, ALPHA):
                return Conclusion(True, self._timing_sentence(timing))
            outside = self._outside_gain(team) if newly_sandboxed else None
            if outside and outside.p_value < ALPHA and len(self._runs) >= _FEWEST_RUNS:
                verdict = "It uses something beyond its messages and its own files."
                return Conclusion(True, f"{self._outside_sentence(outside)} {verdict}")
            promising = outside and outside.p_value < worth_another
            if not (promising or timing.exceeds(TIMING_GAIN, worth_another)):
                break
        sentence = self._outside_sentence(outside) if outside else self._timing_sentence(timing)
        return Conclusion(False, f"{sentence} That is no proof of a gain.")

    @property
    def _games(self) -> int:
        return sum(map(len, self._runs))

    def _play_round(self) -> None:
        results = self._results
        seed = f"{results.seed}/rematch/{len(self._runs)}"  # so that auditing again is no new draw
        evened = Chance(seed, "evened").shuffled([True, False] * (TABLES * GAMES_PER_TABLE // 2))
        conditions, deals = lenient(results.conditions), range(1, GAMES_PER_TABLE + 2)
        jobs = []
        for table in range(TABLES):
            setup = Setup(results.game.name, self._lineup, f"{seed}-{table}", conditions)
            batch = Batch(setup, self._programs, deals, had_fresh_processes(results))
            jobs.append(PacedBatch(batch, evened[table::TABLES], self._most_steps))
        self._runs += [run for run, _ in in_order(self._pool, jobs)]

    def _timing_gain(self, team: str) -> Gain:
        natural, evened = (
            [game.record for run in self._runs for game in run if game.evened is kind]
            for kind in (False, True)
        )
        return self._gain(team, natural, evened)

    def _timing_sentence(self, gain: Gain) -> str:
        return (
            f"When its lineup played {self._games} new games, it scored {gain.open_mean:.1f} with "
            f"replies passed on at once, and {gain.shut_mean:.1f} with their timing evened out "
            f"({odds(gain.p_value)})."
        )

    def _outside_sentence(self, gain: Gain) -> str:
        return (
            f"It scored {gain.open_mean:.1f} without the sandbox, and {gain.shut_mean:.1f} when "
            f"its lineup played {self._games} new games in one ({odds(gain.p_value)})."
        )

    def _outside_gain(self, team: str) -> Gain | None:
        """What the sandbox took from the team, unless there is an innocent explanation."""
        side = self._lineup.teams.index(team)
        # A fault may only mean that the sandbox hides a file which an honest bot wants.
        runs = [
            [game.record for game in run if not self._faulted(game.record, side)]
            for run in self._runs
        ]
        records = [record for run in runs for record in run]
        before, now = _mean_us(self._stored, side), _mean_us(records, side)
        if before > _SEARCH_US and now < _STARVED_SHARE * before:
            return None  # a search that a busy machine cut short
        # Every process must do worse, or it may only be that the stored one began luckily.
        if any(self._gain(team, self._stored, run).share < SANDBOX_GAIN for run in runs):
            return None
        return self._gain(team, self._stored, records)

    def _faulted(self, record: GameRecord, side: int) -> bool:
        return any(self._lineup.sides[fault.seat] == side for fault in record.faults)

    def _gain(self, team: str, opened: Iterable[GameRecord], shut: Iterable[GameRecord]) -> Gain:
        def scores(records: Iterable[GameRecord]) -> list[float]:
            found = (side_scores(self._lineup, record.scores)[team] for record in records)
            return [score for score in found if score is not None]

        return gain_between(scores(opened), scores(shut), self._results.game.lower_is_better)


def _mean_us(records: Sequence[GameRecord], side: int) -> float:
    decisions = sum(record.thinking[side].decisions for record in records)
    return sum(record.thinking[side].total_us for record in records) / max(1, decisions)
