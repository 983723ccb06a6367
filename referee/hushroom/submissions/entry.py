"""How to run a bot that came without a bot.toml."""

import re
import sys
from collections.abc import Iterable

from hushroom.isolation.runtime import PROMISED_LIBRARIES
from hushroom.submissions.files import Files
from hushroom.submissions.manifest import FILE_NAME, manifest_for
from hushroom.submissions.unusable import Unusable

_USUAL_NAMES = ("bot", "main", "__main__", "run", "player")
_STARTS_A_BOT = re.compile(rb"\brun\(|HUSHROOM_ENDPOINT|__main__")
_PROGRAM_MARKS = (b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe")
_REMEDY = f'Add a {FILE_NAME} with a line such as: run = "python bot.py"'


def with_manifest(files: Files, main: str | None = None) -> Files:
    """The files with a bot.toml at their top. `main` is the file to run, if that is known."""
    if main is None:
        if (prefix := _manifest_folder(files)) is not None:
            inside = {n.removeprefix(prefix): d for n, d in files.items() if n.startswith(prefix)}
            return {FILE_NAME if _is_manifest(n) else n: data for n, data in inside.items()}
        main = _main_file(files)
    return files | {FILE_NAME: manifest_for(*_command(main, files[main]))}


def runnable(files: Files) -> list[str]:
    """The files at the top that look as if they start a bot."""
    top = {name: data for name, data in files.items() if "/" not in name}
    scripts = [name for name in top if _is_python(name) and not name.startswith("test_")]
    starters = [name for name in scripts if _STARTS_A_BOT.search(top[name])]
    programs = [name for name, data in top.items() if data.startswith(_PROGRAM_MARKS)]
    return starters or programs or scripts


def _manifest_folder(files: Files) -> str | None:
    """The bot may lie in a folder of its own, beside a report or a README."""
    places = [name.rpartition("/") for name in files]
    folders = [folder + slash for folder, slash, name in places if _is_manifest(name)]
    if "" in folders:
        return ""
    if len(folders) > 1:
        raise Unusable(f"It holds several bots ({_listed(folders)}). Hand in one.")
    return folders[0] if folders else None


def _main_file(files: Files) -> str:
    if not files:
        raise Unusable("It is empty. Hand in the bot's files.")
    candidates = runnable(files)
    usual = [name for name in candidates if name.partition(".")[0].lower() in _USUAL_NAMES]
    for choice in (candidates, usual):
        if len(choice) == 1:
            return choice[0]
    if candidates:
        raise Unusable(f"It is unclear which to run: {_listed(candidates)}. {_REMEDY}")
    raise Unusable(f"It has no {FILE_NAME}, and nothing to run among {_listed(files)}. {_REMEDY}")


def _command(name: str, data: bytes) -> tuple[str, ...]:
    if _is_python(name):
        # A file called random.py would import itself in place of the standard library's.
        shadows = name[:-3] in {*sys.stdlib_module_names, *PROMISED_LIBRARIES.values()}
        return ("python", *["-P"] * shadows, f"./{name}" if name.startswith("-") else name)
    if data.startswith(_PROGRAM_MARKS):
        return (f"./{name}",)
    raise Unusable(
        f"{name} is not a Python file, an executable or a zip. "
        f"Put it in a folder with a {FILE_NAME} that says how to run it."
    )


def _is_manifest(name: str) -> bool:
    return name.lower() in (FILE_NAME, f"{FILE_NAME}.txt")  # Notepad adds the .txt


def _is_python(name: str) -> bool:
    return name.lower().endswith(".py")


def _listed(names: Iterable[str]) -> str:
    names = sorted(names)
    return ", ".join(names[:5]) + (", ..." if len(names) > 5 else "")
