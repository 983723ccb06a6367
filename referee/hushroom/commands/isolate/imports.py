"""Gives an engine stand-ins when it imports its teams, so that it needs no change."""

import sys
from collections.abc import Callable, Sequence
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType

from hushroom.commands.isolate.layout import Layout
from hushroom.commands.isolate.stand_ins import Open, StandInModule

Opener = Callable[[Path], Open]
"""Takes a team's module."""


class _Guard(MetaPathFinder, Loader):
    def __init__(self) -> None:
        self.places: dict[Path, tuple[Layout, Opener]] = {}
        """Folders of teams, and the entries that have options of their own."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if not (spec := PathFinder.find_spec(name, path)):
            return None
        folders = [*(spec.submodule_search_locations or ())]
        place = Path(folders[0] if folders else spec.origin or "").resolve()
        for known in (place, *place.parents):
            if known in self.places:
                layout, opener = self.places[known]
                if known == layout.teams and not layout.is_team(place):
                    return None
                file = Path(spec.origin).resolve() if spec.origin else None
                ours = ModuleSpec(name, self, loader_state=(file, opener(file or place)))
                ours.submodule_search_locations = folders or None
                return ours
        return None

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return StandInModule(spec.name, *spec.loader_state)

    def exec_module(self, module: ModuleType) -> None:
        pass


_guard = _Guard()


def guard_imports(layout: Layout, entries: Sequence[Path], opener: Opener) -> None:
    """For these entries. Every other team gets the options that the latest call gave."""
    places = [*entries, layout.teams] if layout.teams != layout.root else entries
    _guard.places |= dict.fromkeys(places, (layout, opener))
    if _guard not in sys.meta_path:
        after_builtins = sys.meta_path.index(PathFinder)
        sys.meta_path.insert(after_builtins, _guard)
