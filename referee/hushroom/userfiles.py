"""Reading what people write, however their editor saved it, and naming their mistakes."""

import difflib
import keyword
import re
import tomllib
from collections.abc import Callable, Iterable, Mapping, Sequence
from types import GenericAlias, NoneType
from typing import Annotated, Any, Literal, get_args, get_origin

from pydantic import BeforeValidator, Field, FiniteFloat, InstanceOf, TypeAdapter, ValidationError

from hushroom.errors import InputError
from hushroom.games import File, Setting
from hushroom.text import decode_text, match_spelling

_WORD_PROCESSOR = str.maketrans("\u201c\u201d\u2018\u2019\u00a0", "\"\"'' ")
_AMOUNT_OF_TIME = r"(\d+(?:\.\d+)?)(hours?|hrs?|h|minutes?|mins?|m|seconds?|secs?|s)"
_SECONDS = {"h": 3600, "m": 60, "s": 1}
_CODE_FENCE = re.compile(r"^```\w*$", re.MULTILINE)


def parse_toml(data: bytes, name: str) -> dict[str, Any]:
    text = decode_text(data)
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        problem = str(error)
    except (RecursionError, ValueError):
        raise InputError(f"{name} is nested too deeply, or holds too long a number.") from None
    try:
        return tomllib.loads(_CODE_FENCE.sub("", text).translate(_WORD_PROCESSOR))
    except (ValueError, RecursionError):
        pass
    place = re.search(r"line (\d+)", problem)
    line = text.split("\n")[int(place[1]) - 1] if place else text.rstrip().rpartition("\n")[2]
    remedy = 'Write each setting as key = value, with text in "quotes".'
    if "\\" in line:
        remedy = "Write / in paths, or put text that holds \\ in 'single quotes'."
    elif "overwrite" in problem or "twice" in problem:
        remedy = "Give each key only once."
    raise InputError(f"{name} is not valid TOML: {problem}.\n  {line[:200]}\n{remedy}")


def check_settings(
    given: Mapping[str, Any], settings: Sequence[Setting], place: Callable[[str], str]
) -> dict[str, Any]:
    """Every setting's value, checked or defaulted. `place` says where the user wrote a key."""
    known = {setting.name: setting for setting in settings}
    values = {setting.name: setting.default for setting in settings}
    written: dict[str, str] = {}
    for key, value in given.items():
        name = setting_name(key)
        if name not in known:
            raise InputError(f"{place(key)} is not a setting. {suggestion(name, known)}")
        if name in written:
            raise InputError(f"{place(key)} repeats `{written[name]}`. Keep only one.")
        written[name] = key
        if value is None:
            continue
        try:
            values[name] = TypeAdapter(_checked_type(known[name])).validate_python(value)
        except ValidationError as error:
            problem = error.errors()[-1]["msg"].replace("Input should", "it should")
            raise InputError(
                f"{place(key)} is {value!r}, but {problem.removeprefix('Value error, ')}. "
                f"It sets: {known[name].help}."
            ) from None
    return values


def is_file_setting(setting: Setting) -> bool:
    return setting.type in (File, File | None)


def with_files(
    values: Mapping[str, Any], settings: Sequence[Setting], place: Callable[[str], str]
) -> dict[str, Any]:
    """Checked values, with each path that stands for a file read. A team's own are never read."""
    found = dict(values)
    for name in (each.name for each in settings if is_file_setting(each)):
        if isinstance(path := values[name], str):
            try:
                found[name] = File.read(path)
            except InputError as error:
                raise InputError(f"{place(name)}: {error}") from None
    return found


def setting_name(key: str) -> str:
    """A key may be spelled as its flag is. Python's `for_` is `for` everywhere else."""
    name = key.strip().lower().replace("-", "_")
    return name + "_" * keyword.iskeyword(name)


def seconds_in(written: str, place: str) -> float:
    """A length of time, such as `30m`, `1h30m` or `90 seconds`."""
    text = written.lower().replace(" ", "")
    if not re.fullmatch(f"(?:{_AMOUNT_OF_TIME})+", text):
        raise InputError(f"{place} is {written!r}. Give a time with its unit: 90s, 30m or 1h30m.")
    parts = re.findall(_AMOUNT_OF_TIME, text)
    return sum(float(amount) * _SECONDS[unit[0]] for amount, unit in parts)


def suggestion(word: str, choices: Iterable[str]) -> str:
    choices = sorted(choices)
    if close := difflib.get_close_matches(word, choices, n=1):
        return f"Did you mean `{close[0]}`?"
    return f"Choose from: {', '.join(choices)}."


def _checked_type(setting: Setting) -> Any:
    if is_file_setting(setting):
        return InstanceOf[File] | str
    kind = setting.type
    if len(either := get_args(kind)) == 2 and either[1] is NoneType:  # None is only its default
        kind = either[0]
    is_list = get_origin(kind) is list
    is_numbers_by_name = kind == dict[str, float]
    item = get_args(kind)[-1] if is_list or is_numbers_by_name else kind
    if item in (int, float):
        bounds = Field(ge=setting.minimum, le=setting.maximum)
        number = FiniteFloat if item is float else int
        item = Annotated[number, bounds, BeforeValidator(_not_boolean)]
    elif get_origin(item) is Literal and all(type(each) is str for each in get_args(item)):
        choices = get_args(item)
        item = Annotated[item, BeforeValidator(lambda value: match_spelling(str(value), choices))]
    if is_numbers_by_name:
        return Annotated[GenericAlias(dict, (str, item)), BeforeValidator(_as_dict)]
    return Annotated[GenericAlias(list, item), BeforeValidator(_as_list)] if is_list else item


def _not_boolean(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("it should be a number")
    return value


def _as_dict(value: Any) -> Any:
    """A flag's items are NAME=VALUE."""
    if not isinstance(value, str):
        return value
    items = [item.partition("=") for item in _as_list(value)]
    pairs = {name.strip(): number.strip() for name, equals, number in items if equals}
    if len(pairs) < len(items):
        raise ValueError("it should give each name once, as NAME=NUMBER, with commas between")
    return pairs


def _as_list(value: Any) -> Any:
    """One item stands for a list of it, and a flag's items are set apart by commas."""
    if isinstance(value, str):
        return [item.strip() for item in value.split(",") if item.strip()]
    return [*value] if isinstance(value, list | tuple | range) else [value]
