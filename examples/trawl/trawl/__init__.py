"""Trawl: four boats fish one sea. The README has the rules."""

from collections.abc import Mapping
from copy import deepcopy
from pathlib import Path
from typing import Any

from hushroom.games import Chance, File, Game, Lineup, Presentation, Setting, State
from trawl.rules import Voyage
from trawl.sea import Sea

HERE = Path(__file__).parent


class Trawl(Game):
    name = "trawl"
    title = "Trawl"
    sides = (0, 1, 2, 3)
    default_games = 20
    bot_folder = HERE / "bots"
    play_settings = competition_settings = (
        Setting("map", File, File.read(HERE / "maps/bay.txt"), "the sea that is fished"),
        Setting("net", float, 2.0, "how far a net reaches, in miles", 0.1, 100),
        Setting("days", int, 10, "days of fishing", 1, 1000),
    )

    def begin(self, lineup: Lineup, chance: Chance) -> Voyage:
        options = lineup.options
        sea = Sea(options["map"].text)
        return Voyage(sea, len(lineup.sides), options["net"], options["days"], chance)

    def seat_name(self, seat: int) -> str:
        return f"boat {seat}"

    def presentation(self) -> Presentation:
        return SeaChart()


class SeaChart(Presentation):
    script = HERE / "viewer.js"

    def opening(self, state: State) -> Any:
        assert isinstance(state, Voyage)
        return {"rows": state.sea.rows, "net": state.net, "day": _day(state)}

    def frame(self, state: State, moves: Mapping[int, Any]) -> Any:
        assert isinstance(state, Voyage)
        after = deepcopy(state)
        after.apply(moves)
        return _day(after)


def _day(state: Voyage) -> dict[str, Any]:
    return {"shoals": state.shoals, "boats": state.boats, "caught": state.caught}
