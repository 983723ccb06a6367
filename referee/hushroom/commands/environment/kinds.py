"""The three interfaces that trainers expect, each a thin face on `Episodes`."""

from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Dict, Discrete, Space
from numpy.typing import NDArray
from pettingzoo import AECEnv, ParallelEnv

from hushroom.commands.environment.episodes import Episodes, Request
from hushroom.errors import InputError

Info = dict[str, Any]
Seen = dict[str, NDArray[Any]]


class _Environment:
    render_mode: str | None
    metadata: dict[str, Any]

    def __init__(self, request: Request) -> None:
        self._request, self._episodes = request, Episodes(request)
        blank = self._episodes.blank()
        self._simultaneous, self._actions = blank.simultaneous, len(blank.mask)
        self._seen: Space[Any] = Dict(
            observation=Box(0, 1, blank.features.shape, np.float32),
            action_mask=Box(0, 1, blank.mask.shape, np.int8),
        )
        self.render_mode = request.render_mode
        self.metadata = {
            "name": self._episodes.game.name,
            "render_modes": ["ansi"],
            "render_fps": 1,
            "is_parallelizable": blank.simultaneous,
        }

    def __reduce__(self) -> tuple[type, tuple[Request]]:
        """Trainers copy environments to their workers. As with PettingZoo's own, a copy is new."""
        return type(self), (self._request,)

    def render(self) -> Any:
        return self._episodes.render()

    def close(self) -> None:
        self._episodes.waiting.clear()


class _Agents(_Environment):
    def __init__(self, request: Request) -> None:
        super().__init__(request)
        self._learners = {learner.name: learner for learner in self._episodes.learners}
        self.possible_agents, self.agents = [*self._learners], list[str]()
        self.observation_spaces = dict.fromkeys(self._learners, self._seen)
        self.action_spaces: dict[str, Space[Any]] = {
            name: Discrete(self._actions) for name in self._learners
        }

    def observation_space(self, agent: str) -> Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[agent]

    def _news(self) -> tuple[dict[str, float], dict[str, bool], dict[str, bool], dict[str, Info]]:
        rewards, terminations, truncations, infos = {}, {}, {}, {}
        for name, learner in self._learners.items():
            rewards[name], infos[name] = learner.news()
            terminations[name], truncations[name] = learner.terminated, learner.truncated
        return rewards, terminations, truncations, infos


class InTurn(_Agents, AECEnv[str, Seen, Any]):
    """PettingZoo's AEC kind. Seats that move at once take turns, and learn nothing by waiting."""

    def reset(self, seed: int | None = None, options: Info | None = None) -> None:
        self._episodes.begin(seed)
        self.agents = [*self.possible_agents]
        self.rewards, self.terminations, self.truncations, self.infos = self._news()
        self._cumulative_rewards, self._has_rewards = {**self.rewards}, False
        self.agent_selection = self._episodes.next_learner().name

    def observe(self, agent: str) -> Seen:
        return self._learners[agent].encoding.observe()

    def step(self, action: Any) -> None:
        episodes = self._episodes
        if not episodes.waiting and self.agents and self._is_over():
            self._was_dead_step(action)
            return
        moved_on = episodes.act(action)
        self._cumulative_rewards[self.agent_selection] = 0.0
        self.infos[self.agent_selection] = {}
        if moved_on:
            self.rewards, self.terminations, self.truncations, infos = self._news()
            self._accumulate_rewards()
            for name, info in infos.items():  # kept until that agent has had its turn to read it
                if info:
                    self.infos[name] = self.infos[name] | info
        elif self._has_rewards:
            self.rewards = dict.fromkeys(self.agents, 0.0)
        self._has_rewards = moved_on
        self.agent_selection = episodes.waiting[0].name if episodes.waiting else self.agents[0]

    def _is_over(self) -> bool:
        return bool(self.terminations[self.agents[0]] or self.truncations[self.agents[0]])


class AllAtOnce(_Agents, ParallelEnv[str, Seen, Any]):
    """PettingZoo's parallel kind."""

    def __init__(self, request: Request) -> None:
        super().__init__(request)
        if not self._simultaneous:
            title = self._episodes.game.title
            raise InputError(f"In {title} the seats take turns. Leave out parallel=True.")

    def reset(
        self, seed: int | None = None, options: Info | None = None
    ) -> tuple[dict[str, Seen], dict[str, Info]]:
        self._episodes.begin(seed)
        self.agents = [*self.possible_agents]
        return self._observations(), self._news()[-1]

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[
        dict[str, Seen], dict[str, float], dict[str, bool], dict[str, bool], dict[str, Info]
    ]:
        self._episodes.next_learner()
        if missing := [name for name in self._learners if name not in actions]:
            raise InputError(f"There is no action for {missing[0]}. Give one for every agent.")
        for name, learner in self._learners.items():
            learner.take(actions[name])
        self._episodes.advance()
        if not self._episodes.waiting:
            self.agents = []
        return self._observations(), *self._news()

    def _observations(self) -> dict[str, Seen]:
        return {name: learner.encoding.observe() for name, learner in self._learners.items()}


class OneSeat(_Environment, gymnasium.Env[Seen, Any]):
    """Gymnasium's kind, in which bots play all the other seats."""

    def __init__(self, request: Request) -> None:
        super().__init__(request)
        self._learner, *others = self._episodes.learners
        if others:
            raise InputError(
                f"Gymnasium has one learner, but {len(others) + 1} seats have no bot. "
                'Fill the others, for example with bots="random".'
            )
        self.observation_space, self.action_space = self._seen, Discrete(self._actions)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Seen, Info]:
        super().reset(seed=seed)
        self._episodes.begin(seed)
        return self._learner.encoding.observe(), {}

    def step(self, action: Any) -> tuple[Seen, float, bool, bool, Info]:
        self._episodes.act(action)
        learner = self._learner
        reward, info = learner.news()
        return learner.encoding.observe(), reward, learner.terminated, learner.truncated, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Where trainers that mask actions look for the mask."""
        return self._learner.encoding.mask.astype(bool)
