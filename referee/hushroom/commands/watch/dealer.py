"""From the teams and settings that were chosen to a game that is ready to play."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple, get_args, get_origin

from hushroom.commands.named_bots import told_apart
from hushroom.commands.play import PlayOptions
from hushroom.commands.settings import Flags
from hushroom.commands.watch.offer import Offer, Side
from hushroom.errors import InputError
from hushroom.games import Game, Setting
from hushroom.games.settings import flag, settings_of
from hushroom.isolation.capacity import workers_that_fit
from hushroom.match.conditions import Conditions
from hushroom.match.match import Setup
from hushroom.match.record import EXTERNAL, HUMAN, HUMAN_AND_BOT
from hushroom.running.jobs import Batch
from hushroom.running.live import LiveGame
from hushroom.seats.external import External
from hushroom.seats.table import Player
from hushroom.submissions.snapshot import Snapshot
from hushroom.userfiles import check_settings, suggestion, with_files

MOST_HUMANS = 50


class Deal(NamedTuple):
    job: LiveGame
    bots: list[str]
    """For each side, what a results file has for its bot."""
    snapshots: list[Snapshot]


class _Nobody(NamedTuple):
    """Stands where a Program would, on a side of people. No table is asked to seat it."""

    hash: str = HUMAN
    parameters: tuple[tuple[str, Any], ...] = ()


class Dealer:
    def __init__(
        self, game: Game, offer: Offer, flags: Flags, options: PlayOptions, external: External
    ) -> None:
        self.seed = options.seed_or_new()
        self._game, self._offer, self._options, self._external = game, offer, options, external
        self._settings = (*game.play_settings, *settings_of(Conditions))
        # A results file has one set of conditions.
        self._changeable = game.play_settings if options.out else self._settings
        self._values = {each.name: flags.get(each.name) for each in self._settings}
        spare = [Side(name) for name in offer.names * len(game.sides)]
        self._sides = offer.named
        if offer.has_class:
            self._sides = [*offer.named, *spare][: max(len(offer.named), len(set(game.sides)))]
        self._number = 0

    def form(self) -> dict[str, Any]:
        """What the host's page needs to offer the next deal."""
        game = self._game
        return {
            "bots": self._offer.names,
            "sides": self._sides,
            "anySides": type(game).lineup is not Game.lineup or "together" in game.rosters,
            "settings": [self._field(setting) for setting in self._changeable],
        }

    def deal(
        self,
        sides: Sequence[Side] | None = None,
        values: Mapping[str, str] | None = None,
        *,
        same: bool = False,
    ) -> Deal:
        """Raises InputError, and then changes nothing. What is not given stays as it was."""
        sides = [*(sides or self._sides)]
        shown = {each.name: _as_typed(self._values[each.name]) for each in self._changeable}
        given = {k: v.strip() or None for k, v in (values or {}).items() if v != shown.get(k, v)}
        setup = self._setup(sides, self._values | given)
        humans = self._humans(sides, setup)
        if same and humans:
            raise InputError("A person always gets a new deal, since this one has been shown.")
        workers_that_fit(len(setup.lineup.sides), 1)
        players, snapshots = self._players(sides)
        self._sides, self._values = sides, self._values | given
        self._number += not (same and self._number)
        deals = range(self._number, self._number + 1)
        batch = Batch(setup, players, deals, echo=not self._options.quiet)
        bots = [
            HUMAN_AND_BOT if side.team != side.bot else player.hash
            for side, player in zip(sides, players, strict=True)
        ]
        return Deal(LiveGame(batch, humans), bots, snapshots)

    def _setup(self, sides: Sequence[Side], values: Flags) -> Setup:
        for bot, _ in sides:
            if bot not in (names := self._offer.names):
                raise InputError(f"{bot!r} is not on offer. {suggestion(bot, names)}")
        checked = with_files(check_settings(values, self._settings, flag), self._settings, flag)
        of_game = {each.name: checked.pop(each.name) for each in self._game.play_settings}
        lineup = self._game.lineup(told_apart([side.team for side in sides]), of_game)
        return Setup(self._game.name, lineup, self.seed, Conditions(**checked))

    def _humans(self, sides: Sequence[Side], setup: Setup) -> list[int]:
        humans: list[int] = []
        for side, team in zip(sides, setup.lineup.teams, strict=True):
            humans += setup.lineup.seats_of(team)[: None if side.bot == HUMAN else int(side.person)]
        if len(humans) > MOST_HUMANS:
            raise InputError(
                f"That takes {len(humans):,} people, but the most is {MOST_HUMANS}. "
                f"With `{HUMAN}+BOT`, a person takes one seat and the bot the rest."
            )
        return sorted(humans)

    def _players(self, sides: Sequence[Side]) -> tuple[list[Player], list[Snapshot]]:
        unbuilt: dict[str, Player] = {HUMAN: _Nobody(), EXTERNAL: self._external}
        built = {bot: self._offer.prepare(bot) for bot in dict(sides) if bot not in unbuilt}
        players = [built[bot][0] if bot in built else unbuilt[bot] for bot, _ in sides]
        return players, [snapshot for _, snapshot in built.values()]

    def _field(self, setting: Setting) -> dict[str, Any]:
        choices = get_args(setting.type) if get_origin(setting.type) is Literal else None
        return {
            "name": setting.name,
            "help": setting.help,
            "value": _as_typed(self._values[setting.name]),
            "default": _as_typed(setting.default),
            "choices": ("true", "false") if setting.type is bool else choices,
            "ofGame": setting in self._game.play_settings,
        }


def _as_typed(value: Any) -> str:
    if isinstance(value, list):
        return ",".join(map(str, value))
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
