"""A team may import a module of the simulator's that imports what a seat does not have."""

import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from types import FrameType, ModuleType
from typing import Any


class _Placeholder(ModuleType):
    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return type(name, (), {})


class _OtherTeams:
    """Placeholders, for the simulator's imports only. The team's own fail, as they should."""

    def __init__(self, own: str) -> None:
        self._own = own
        self._package = os.path.relpath(os.path.dirname(own)).replace("/", ".")

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> Any:
        frame: FrameType | None = sys._getframe(1)
        while frame and "importlib" in frame.f_code.co_filename:
            frame = frame.f_back
        importer = frame.f_code.co_filename if frame else self._own
        is_own = importer == self._own or importer.startswith(f"{self._own}/")
        if is_own or not name.startswith(f"{self._package}."):
            return None
        return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _Placeholder(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        pass


def fill_in_absent_modules(own: str) -> None:
    def nothing(*_: Any, **__: Any) -> Any:
        return nothing

    hushroom = sys.modules["hushroom"] = ModuleType("hushroom")
    vars(hushroom).update(isolate=nothing, carry=nothing, simulator=nothing)
    vars(hushroom).update(PlayerError=type("PlayerError", (Exception,), {}))
    sys.meta_path.append(_OtherTeams(own))
