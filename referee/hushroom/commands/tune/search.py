"""Trials on shared deals. Optuna picks the values, and a trial that falls behind is dropped.

The search follows from the seed and the scores. So it resumes by starting again, and finding the
games of its first trials already stored.
"""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from math import floor, inf, log10
from statistics import fmean
from typing import Any

import optuna
from optuna.distributions import CategoricalDistribution, FloatDistribution, IntDistribution
from scipy.stats import qmc, wilcoxon

from hushroom.submissions.parameters import Parameter, Value

_FIRST_STAGE = 10
_SPREAD_TRIALS = 8
_CHANCE_TO_DROP = 0.05


@dataclass(eq=False)
class Trial:
    values: dict[str, Value]
    scores: dict[int, float] = field(default_factory=dict)
    """By deal."""
    deals: int = 0
    dropped: bool = False
    mean: float | None = None
    """For one that was dropped, what it would have had if it had kept its distance to the best."""


Play = Callable[[Sequence[Trial], range], None]
"""Adds the scores of these deals to these trials."""


class Search:
    def __init__(
        self, parameters: Sequence[Parameter], seed: int, deals: int, *, lower_is_better: bool
    ) -> None:
        self.trials: list[Trial] = []
        self.asked = 0
        """Trials, with those that only repeated earlier values."""
        self._parameters, self._deals = parameters, deals
        self._sign = 1 if lower_is_better else -1
        self._space = {each.name: _distribution(each) for each in parameters}
        logging.getLogger("optuna.storages").setLevel(logging.WARNING)  # it announces each study
        sampler = optuna.samplers.TPESampler(n_startup_trials=_SPREAD_TRIALS, seed=seed)
        self._study = optuna.create_study(sampler=sampler)
        self._study.enqueue_trial({each.name: _coded(each) for each in parameters})
        # Plain chance can leave half of a range untried.
        for shares in qmc.LatinHypercube(len(parameters), seed=seed).random(_SPREAD_TRIALS - 1):
            both = zip(parameters, map(float, shares), strict=True)
            self._study.enqueue_trial({each.name: _along(each, share) for each, share in both})

    @property
    def best(self) -> Trial:
        """The first trial is the defaults, and wins a tie."""
        return min((trial for trial in self.trials if not trial.dropped), key=self._loss)

    def step(self, width: int, play: Play) -> None:
        """Run this many trials side by side."""
        asked = [self._study.ask(self._space) for _ in range(width)]
        known, self.asked = len(self.trials), self.asked + width
        trials = [self._trial_of(each.params) for each in asked]
        new = self.trials[known:]
        for deals in self._stages():
            if running := [trial for trial in new if not trial.dropped]:
                play(running, deals)
                self._drop_the_hopeless(running, deals.stop - 1)
        best = self.best
        for trial in new:
            gaps = self._gaps(trial, best)
            if trial.dropped and gaps and best.mean is not None:
                trial.mean = best.mean + self._sign * max(0, fmean(gaps))
        for each, trial in zip(asked, trials, strict=True):
            self._study.tell(each, self._loss(trial))

    def _stages(self) -> Iterator[range]:
        done = 0
        while done < self._deals:
            last = min(max(_FIRST_STAGE, 3 * done), self._deals)
            last = self._deals if last * 1.5 > self._deals > done else last
            yield range(done + 1, last + 1)
            done = last

    def _drop_the_hopeless(self, running: Sequence[Trial], deals: int) -> None:
        for trial in running:
            trial.deals = deals
            trial.mean = fmean(trial.scores.values()) if trial.scores else None
        finished = [each for each in self.trials if each.deals == self._deals and not each.dropped]
        leader = min(finished or running, key=self._loss)
        for trial in running if deals < self._deals else ():
            gaps = self._gaps(trial, leader)
            if sum(gaps) > 0:
                trial.dropped = bool(wilcoxon(gaps, alternative="greater").pvalue < _CHANCE_TO_DROP)

    def _gaps(self, trial: Trial, other: Trial) -> list[float]:
        """How much worse it did on each deal that both have."""
        shared = trial.scores.keys() & other.scores.keys()
        return [self._sign * (trial.scores[deal] - other.scores[deal]) for deal in sorted(shared)]

    def _loss(self, trial: Trial) -> float:
        return inf if trial.mean is None else self._sign * trial.mean

    def _trial_of(self, coded: Mapping[str, Any]) -> Trial:
        values = {each.name: _decoded(each, coded[each.name]) for each in self._parameters}
        if not any(trial.values == values for trial in self.trials):
            self.trials.append(Trial(values))
        return next(trial for trial in self.trials if trial.values == values)


def _distribution(parameter: Parameter) -> Any:
    if parameter.choices:
        return CategoricalDistribution(range(len(parameter.choices)))
    kind: Any = IntDistribution if isinstance(parameter.default, int) else FloatDistribution
    return kind(parameter.low, parameter.high, log=parameter.log)


def _along(parameter: Parameter, share: float) -> Value:
    if parameter.choices:
        return int(share * len(parameter.choices))
    low, high = parameter.low or 0, parameter.high or 0
    value = low * (high / low) ** share if parameter.log else low + share * (high - low)
    return round(value) if isinstance(parameter.default, int) else float(value)


def _coded(parameter: Parameter) -> Value:
    return parameter.choices.index(parameter.default) if parameter.choices else parameter.default


def _decoded(parameter: Parameter, value: Any) -> Any:
    """A float gets about three digits, so that people can read and type it."""
    if parameter.choices:
        return parameter.choices[value]
    low, high = parameter.low or 0, parameter.high or 0
    if isinstance(parameter.default, int) or value == parameter.default:
        return value
    digits = 2 - floor(log10(value if parameter.log else (high - low) / 2))
    return float(min(max(round(value, digits), low), high))
