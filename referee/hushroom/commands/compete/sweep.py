"""The settings that a competition sweeps, and their values."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from math import prod
from os import PathLike
from pathlib import Path
from typing import Any

from hushroom.errors import InputError
from hushroom.games import File, Setting
from hushroom.games.settings import Repeated
from hushroom.userfiles import check_settings, is_file_setting, setting_name, suggestion

MOST_COMBINATIONS = 1000
_CLUTTER = ("thumbs.db", "desktop.ini")

Sweep = dict[str, list[Any]]


def read_sweep(
    written: Repeated, settings: Sequence[Setting], place: str, locate: Callable[[str], Path] = Path
) -> Sweep:
    """`place` says where the user wrote it, and `locate` where a path of theirs leads."""
    known, sweep = {each.name: each for each in settings}, Sweep()
    for key, given in _entries(written, place):
        if (name := setting_name(key.strip().lstrip("-"))) not in known:
            hint = suggestion(name, known) if known else "This game has none."
            raise InputError(f"{place} names {key!r}, which is no setting to sweep. {hint}")
        if name in sweep:
            raise InputError(f"{place} names {name} twice. Give all its values together.")
        is_file, items = is_file_setting(known[name]), _items(given)
        if is_file and isinstance(given, str) and given.strip() and locate(given).exists():
            items = [given]  # its name may hold a comma
        checked = (
            check_settings({name: item}, [known[name]], lambda key: f"`{key}` of {place}")[name]
            for item in items
        )
        values = [f for each in checked for f in _files(each, locate)] if is_file else [*checked]
        sweep[name] = _distinct(values, f"`{name}` of {place}")
    return sweep


def refuse_too_many(sweep: Sweep) -> None:
    if (count := prod(map(len, sweep.values()))) > MOST_COMBINATIONS:
        raise InputError(
            f"The sweep has {count:,} combinations, but the most is {MOST_COMBINATIONS:,}. "
            "Sweep fewer values."
        )


def in_words(value: Any) -> str:
    """In a division's name or title."""
    if isinstance(value, list):
        return "+".join(map(in_words, value)) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _entries(written: Repeated, place: str) -> Iterator[tuple[str, Any]]:
    if isinstance(written, Mapping):
        yield from written.items()
        return
    for entry in [written] if isinstance(written, str) else written or ():
        name, equals, values = entry.partition("=")
        if not equals:
            raise InputError(f"{place} is {entry!r}. Give a setting and its values: days=5,10.")
        yield name, values.strip().removeprefix("[").removesuffix("]")


def _items(given: Any) -> list[Any]:
    if isinstance(given, str):
        return [item.strip() for item in given.split(",") if item.strip()]
    items = [*given] if isinstance(given, list | tuple | range) else [given]
    return [str(item) if isinstance(item, PathLike) else item for item in items]


def _files(value: File | str, locate: Callable[[str], Path]) -> list[File]:
    if isinstance(value, File):
        return [value]
    if not (path := locate(value).expanduser()).is_dir():
        return [File.read(path)]
    return [
        File.read(each)
        for each in sorted(path.iterdir())
        if not (each.is_dir() or each.name.startswith(".") or each.name.lower() in _CLUTTER)
    ]


def _distinct(values: list[Any], place: str) -> list[Any]:
    by_name: dict[str, Any] = {}
    for value in values:
        if by_name.setdefault(in_words(value), value) != value:
            raise InputError(f"{place} has two that are called {in_words(value)}. Rename one.")
    if not by_name:
        raise InputError(f"{place} has no values. Give some, or a folder that holds files.")
    return [*by_name.values()]
