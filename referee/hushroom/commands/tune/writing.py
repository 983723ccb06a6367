"""Making tuned values a bot's defaults, with all else in its bot.toml left as it was."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from hushroom.commands.named_bots import NamedBot, manifest_file
from hushroom.commands.outputs import replacing
from hushroom.errors import InputError
from hushroom.submissions.parameters import Value
from hushroom.text import decode_text
from hushroom.userfiles import setting_name


def open_defaults(bot: NamedBot) -> Callable[[Mapping[str, Value]], Path]:
    """It refuses now, and not after the search, if there is nothing that it could write to."""
    if not (file := manifest_file(bot)):
        raise InputError(f"--write needs a folder with a bot.toml, which {bot} is not.")
    _read(file)

    def write(values: Mapping[str, Value]) -> Path:
        document = _read(file)  # afresh, since a search is long
        declared = document.get(_key(document, "parameters"), {})
        for name in (name for name in values if name in declared):
            if isinstance(declared[name], Mapping):
                declared[name][_key(declared[name], "default")] = values[name]
            else:
                declared[name] = values[name]
        with replacing(file, is_source=True) as new:
            new.write(document.as_string())
        return file

    return write


def _read(file: Path) -> Any:
    import tomlkit

    try:
        return tomlkit.parse(decode_text(file.read_bytes()))
    except tomlkit.exceptions.TOMLKitError as error:
        raise InputError(f"--write needs {file} to be strict TOML: {error}. Mend that.") from None


def _key(table: Mapping[str, Any], name: str) -> str:
    return next((key for key in table if setting_name(key) == name), name)
