"""Escape and its settings."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any, Literal

from hushroom.games import Case, Chance, Division, Entrant, Game, InputError, Lineup, Setting
from hushroom.games.escape.course import Course2017
from hushroom.games.escape.divisions import ENDINGS, MAX_PLAYERS, divisions_of, room
from hushroom.games.escape.rules import Numbering, Room
from hushroom.games.presentation import Presentation

_PLAYERS_TO_COMPARE = 10


class Escape(Game):
    name = "escape"
    title = "Escape"
    lower_is_better = True
    counted_outcomes = failed_outcomes = ("capped", "abandoned")
    fresh_processes = True  # or partners could carry ranks agreed in one game into the next
    batch_size = 5
    demo_settings = MappingProxyType(
        {"games": 20, "rooms": [7, 10], "pair_seats": [4], "max_turns": 200}
    )
    remedies = MappingProxyType(
        {
            "numbered from 1": "Number the handles from 1 to n, not from 0. Take n from this "
            "game's `players`.",
            "no-repeat rule": "Never grab `forbidden`. It is the handle that you last shared, "
            "even if the referee chose it for you.",
            "a handle is an integer": "Return a whole number, not a float, a string or a list.",
        }
    )
    course = Course2017()
    play_settings = (
        Setting("players", int, None, "seats in the room", 1, MAX_PLAYERS),
        Setting(
            "mode",
            Literal["coordinated", "independent"],
            None,
            "coordinated (the default for one bot) or independent",
        ),
        *ENDINGS,
    )
    competition_settings = (
        Setting("rooms", list[int], [3, 10, 30], "sizes of the co-ordinated rooms", 1, MAX_PLAYERS),
        Setting("pair_seats", list[int], [3], "seats for each team of a pair", 1, MAX_PLAYERS // 3),
        Setting("solo_seats", list[int], [], "seats for one team beside the random player", 1, 100),
        Setting("random_seats", list[int], [2], "the random player's seats in that room", 1, 100),
        Setting("with_random", bool, False, "pairs and all together also play beside random"),
        Setting("together_seats", list[int], [], "seats for each team when all play together", 1),
        *ENDINGS,
    )

    def begin(self, lineup: Lineup, chance: Chance) -> Room:
        size = len(lineup.sides)
        return Room(lineup, [Numbering.drawn(seat, size, chance) for seat in range(size)], chance)

    def score_range(self, lineup: Lineup) -> tuple[float, float]:
        return 1.0, float(lineup.options["max_turns"])

    def presentation(self) -> Presentation:
        from hushroom.games.escape.presentation import RoomPresentation

        return RoomPresentation()

    def lineup(self, teams: Sequence[str], settings: Mapping[str, Any]) -> Lineup:
        players = settings["players"]
        if players is None:
            raise InputError("Escape needs the size of the room. Add, for example, --players 10.")
        if len(teams) > players:
            raise InputError(f"{len(teams)} bots cannot share {players} seats. Raise --players.")
        mode = settings["mode"] or ("coordinated" if len(teams) == 1 else "independent")
        if mode == "coordinated" and len(teams) > 1:
            raise InputError(
                "In the coordinated mode one bot plays every seat. "
                "Give one bot, or use --mode independent."
            )
        return room(teams, players, mode, settings)

    def open_lineup(self, settings: Mapping[str, Any], *, mixed: bool) -> Lineup:
        if settings["players"] is None:
            raise InputError("Escape needs the size of the room. Add, for example, players=5.")
        mode = settings["mode"] or ("independent" if mixed else "coordinated")
        seats = range(settings["players"] if mode == "independent" else 1)
        return self.lineup([*map(self.seat_name, seats)], {**settings, "mode": mode})

    def labels(self, lineup: Lineup) -> dict[str, Any]:
        return {key: lineup.options[key] for key in ("mode", "players")}

    def divisions(self, entrants: Sequence[Entrant], settings: Mapping[str, Any]) -> list[Division]:
        return divisions_of(entrants, settings)

    def check_cases(self, entrant: Entrant) -> list[Case]:
        cases = [
            _case("coordinated", 1, own_seats=1),
            _case("coordinated", 2, own_seats=2),
            _case("coordinated", 3, own_seats=3),
            _case("independent", 1, own_seats=1),
            _case("independent", 2, own_seats=1),
            _case("independent", 3, own_seats=2),
            _case("independent", 30, own_seats=2),
            _case("coordinated", 30, own_seats=30),  # it may count on meeting only itself
        ]
        return [case for case in cases if entrant.plays(mode=case.lineup.options["mode"])]

    def compared_lineups(
        self, pair: Sequence[str], company: Sequence[str], settings: Mapping[str, Any]
    ) -> list[Lineup]:
        sized = {**settings, "players": settings["players"] or _PLAYERS_TO_COMPARE}
        return [self.lineup([team, *company], sized) for team in pair]


def _case(mode: str, players: int, own_seats: int) -> Case:
    endings = {each.name: each.default for each in ENDINGS} | {"max_turns": 40}
    lineup = room(["bot"], players, mode, endings)
    return Case(f"{mode}, room of {players}", lineup, range(own_seats, players), own_seats > 3)
