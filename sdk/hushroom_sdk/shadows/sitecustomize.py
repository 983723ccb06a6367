"""Lets a bot have a random.py of its own while the SDK and the libraries get Python's.

The referee puts this folder on PYTHONPATH only for a bot that has such a file, and Python then
loads this before the bot. `sys.modules` holds the bot's modules, as it would anywhere, except
during the import of a library or by one, when it holds their namesakes.
"""

import builtins
import os
import sys
from _thread import get_ident
from importlib.machinery import BuiltinImporter, FrozenImporter, ModuleSpec, PathFinder

TYPE_CHECKING = False  # importing `typing` would load a dozen modules
if TYPE_CHECKING:
    from types import ModuleType
    from typing import Any


class _Shadows:
    def __init__(self, names: list[str]) -> None:
        # No bot can replace a module that is loaded already, or built in.
        self._names = {
            name
            for name in set(names) - sys.modules.keys()
            if not (BuiltinImporter.find_spec(name) or FrozenImporter.find_spec(name))
        }
        # Python has yet to add the bot's folder to the path.
        here = os.getcwd() + os.sep
        self._library_path = [each for each in sys.path if not (each + os.sep).startswith(here)]
        self._library_folders = tuple(each + os.sep for each in self._library_path)
        self._import, self._thread = builtins.__import__, get_ident()
        self._for_library = False
        self._in_use: set[str] = set()
        self._is_own: dict[str, bool] = {}
        self._set_aside: dict[str, ModuleType] = {}

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if self._for_library and name in self._names:
            return PathFinder.find_spec(name, self._library_path)
        return None

    def import_(
        self,
        name: str,
        globals: "Any" = None,
        locals: "Any" = None,
        fromlist: "Any" = (),
        level: int = 0,
    ) -> "ModuleType":
        # Without globals it is a call on the bot's behalf, as by `pickle` or `python -m`.
        if not globals or get_ident() != self._thread:
            return self._import(name, globals, locals, fromlist, level)
        file = globals.get("__file__") or ""
        by_bot = self._is_own_file(file) if file else globals.get("__name__") == "__main__"
        before = self._for_library
        self._switch(not (by_bot and (level or self._finds_own(name.partition(".")[0]))))
        try:
            return self._import(name, globals, locals, fromlist, level)
        finally:
            self._switch(before)

    def _is_own_file(self, file: str) -> bool:
        return not file.startswith(self._library_folders)

    def _finds_own(self, name: str) -> bool:
        """Whether Python would give the bot one of its own files. Its main file does not count."""
        if name not in self._is_own:
            self._is_own[name] = False
            spec = PathFinder.find_spec(name)
            main = os.path.abspath(getattr(sys.modules["__main__"], "__file__", ""))
            if spec is None or spec.origin is None:  # a folder without an __init__.py, if anything
                self._is_own[name] = spec is not None
            elif self._is_own_file(spec.origin) and os.path.abspath(spec.origin) != main:
                self._is_own[name] = True
                if name in self._names:
                    self._in_use.add(name)
                    if not self._for_library:
                        self._set_aside |= self._take_out({name})
        return self._is_own[name]

    def _switch(self, for_library: bool) -> None:
        if for_library != self._for_library:
            self._for_library = for_library
            taken = self._take_out(self._in_use)
            sys.modules.update(self._set_aside)
            self._set_aside = taken

    def _take_out(self, names: set[str]) -> "dict[str, ModuleType]":
        loaded = [*sys.modules] if names else []
        return {each: sys.modules.pop(each) for each in loaded if each.partition(".")[0] in names}


_shadows = _Shadows(os.environ.get("HUSHROOM_SHADOWS", "").split())
sys.meta_path.insert(0, _shadows)
builtins.__import__ = _shadows.import_
