"""The parameters that a bot.toml declares, and the values that a user gives them."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from math import isfinite
from typing import Any

from hushroom.errors import InputError
from hushroom.games import Setting
from hushroom.text import match_spelling
from hushroom.userfiles import check_settings

Value = bool | int | float | str
Values = tuple[tuple[str, Value], ...]
"""By name."""

_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]{0,63}")  # a variable in any language
_MOST_BYTES = 16 * 1024  # they travel in every `start`
_LARGEST = 2**53 - 1
_EXAMPLE = "focus = { default = 0.1, min = 0.0, max = 1.0 }"
_KEYS = (
    Setting("default", Any, None, "the value that a competition plays"),
    Setting("min", Any, None, "the least value"),
    Setting("max", Any, None, "the greatest value"),
    Setting("log", bool, False, "whether to search on a logarithmic scale"),
    Setting("choices", list[Any], [], "the values that it may have"),
)


@dataclass(frozen=True)
class Parameter:
    name: str
    default: Value
    """Its type is the parameter's, unless there are choices."""
    low: float | None = None
    high: float | None = None
    log: bool = False
    choices: tuple[Value, ...] = ()

    @property
    def is_tunable(self) -> bool:
        return len(self.choices) > 1 or (self.low is not None and self.high not in (None, self.low))

    def read(self, text: str) -> Value:
        if self.choices:
            names = [*map(written, self.choices)]
            spelt = text if text in names else match_spelling(text, names)
            for name, choice in zip(names, self.choices, strict=True):
                if name == spelt or (_is_number(choice) and choice == literal(text)):
                    return choice
            raise InputError(f"`{self.name}` cannot be {text!r}. Choose from: {', '.join(names)}.")
        if isinstance(self.default, str):
            return text
        with suppress(ValueError):
            if self.allows(value := type(self.default)(text)):
                return value
        kind = "a whole number" if isinstance(self.default, int) else "a number"
        ends = (("from", self.low), ("up to", self.high))
        bounds = "".join(f" {word} {end}" for word, end in ends if end is not None)
        raise InputError(f"`{self.name}` cannot be {text!r}. Give {kind}{bounds}.")

    def allows(self, value: Any) -> bool:
        if self.choices or isinstance(self.default, str):
            return not self.choices or value in self.choices
        low, high = (value if end is None else end for end in (self.low, self.high))
        return _is_number(value) and bool(low <= value <= high)


def read_parameters(table: Mapping[str, Any]) -> tuple[Parameter, ...]:
    if len(json.dumps(table, default=str)) > _MOST_BYTES:
        raise InputError("[parameters] in bot.toml is over 16 kB. Keep large data in a file.")
    return tuple(_parameter(name, declared) for name, declared in table.items())


def values_for(parameters: tuple[Parameter, ...], given: Mapping[str, str]) -> Values:
    """The defaults, but for those that are given."""
    known = {each.name: each for each in parameters}
    values = {each.name: each.default for each in parameters}
    for name, text in given.items():
        if name not in known:
            none = f"Declare it under [parameters] in its folder's bot.toml, as in: {_EXAMPLE}"
            choices = f"Choose from: {', '.join(known)}." if known else none
            raise InputError(f"There is no parameter `{name}`. {choices}")
        values[name] = known[name].read(text)
    return tuple(values.items())


def written(value: Value) -> str:
    """As it is typed after `@`."""
    return value if isinstance(value, str) else json.dumps(value)


def literal(text: str) -> Value:
    """A value that nothing declares: a number, true or false if it reads as one."""
    with suppress(ValueError, RecursionError):
        if _is_value(value := json.loads(text)):
            return value  # type: ignore[no-any-return]
    return text


def _parameter(name: str, declared: Any) -> Parameter:
    def refused(problem: str) -> InputError:
        return InputError(f"The parameter `{name}` in bot.toml {problem}. For example: {_EXAMPLE}")

    if not _NAME.fullmatch(name):
        raise refused("needs a name of only letters, digits and _")
    declared = declared if isinstance(declared, dict) else {"default": declared}
    keys = check_settings(declared, _KEYS, lambda key: f"`parameters.{name}.{key}` in bot.toml")
    default, low, high, log, choices = keys.values()
    if not all(map(_is_value, (default, *choices))):
        raise refused("needs a default, and values that are numbers, text, true or false")
    if ends := [end for end in (low, high) if end is not None]:
        if choices or not all(map(_is_number, (default, *ends))):
            raise refused("can have a min and a max only if all are numbers, and without choices")
        if any(isinstance(end, float) for end in ends):
            default = float(default)
    if log and not (len(ends) == 2 and low > 0):
        raise refused("has log = true, so it needs a max, and a min above 0")
    choices = choices or ([False, True] if isinstance(default, bool) else [])
    parameter = Parameter(name, default, low, high, log, tuple(choices))
    if not parameter.allows(default):
        raise refused(f"has a default that is not {'a choice' if choices else 'from min to max'}")
    return parameter


def _is_number(value: Any) -> bool:
    return (type(value) is float and isfinite(value)) or (
        type(value) is int and abs(value) <= _LARGEST
    )


def _is_value(value: Any) -> bool:
    return isinstance(value, bool | str) or _is_number(value)
