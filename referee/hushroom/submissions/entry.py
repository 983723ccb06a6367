"""Which of a submission's files is the bot. Nothing is run or parsed to find out."""

import re
from collections.abc import Collection, Sequence
from pathlib import PurePosixPath

from hushroom.submissions.binaries import compiled_for, is_foreign, refuse_foreign
from hushroom.submissions.contents import folder_of, listed
from hushroom.submissions.files import ARCHIVE_ENDINGS, Files
from hushroom.submissions.manifest import FILE_NAME, manifest_for
from hushroom.submissions.run_line import command_for, imported_names, is_python, run_line
from hushroom.submissions.unusable import Unusable

_USUAL_NAMES = ("bot", "main", "__main__", "run", "player")
_MAY_START = re.compile(rb"\brun\(|HUSHROOM_ENDPOINT|__main__")
_STARTS = re.compile(rb"(?<!subprocess\.)(?<!def )\brun\s*\(|HUSHROOM_ENDPOINT")
_USES_HUSHROOM = re.compile(rb"hushroom_(sdk|bots|protocol)|HUSHROOM_ENDPOINT")
_PROGRAM_MARKS = (b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe")
_NOT_THEIRS = re.compile(r"(^|/)(\.[^/]*|site-packages|hushroom_(sdk|bots|protocol))/")
_SIDELINE = re.compile(
    r"(^|/)(tests?|docs?|examples?|reports?|notebooks?|experiments?|old|backups?|archive)/"
    r"|(^|/)(tests?|conftest|setup|build|install|train|eval(uate)?|plots?|bench(mark)?"
    r"|analy[sz]\w+)([_.-][^/]*)?$|_test\.py$",
    re.IGNORECASE,
)
_DOCUMENT = re.compile(r"(.*/)?(README|LICEN[CS]E)[^/]*|.*\.(pdf|md|docx?|odt|pptx?|tex|rtf)", re.I)
_LIBRARY = re.compile(r"\.(so(\.\d+)*|dylib|dll|pyd|o)$")
_DEPENDENCY_LISTS = ("requirements.txt", "pyproject.toml")


def with_manifest(files: Files, uploaded: Sequence[str] = (), *, as_before: bool = False) -> Files:
    """The files with a bot.toml at their top. Of equal programs, the last `uploaded` is run."""
    if (folder := _manifest_folder(files)) is not None:
        inside = {FILE_NAME if _is_manifest(n) else n: d for n, d in _under(folder, files).items()}
        if as_before or inside.keys() & _DEPENDENCY_LISTS:
            return inside
        return inside | {name: files[name] for name in _DEPENDENCY_LISTS if name in files}
    main = (as_before and _obvious(runnable(files))) or _main_file(files, uploaded)
    return with_main(files, main)


def with_main(files: Files, main: str) -> Files:
    refuse_foreign(main, files[main])
    command = command_for(main, files)
    manifest = (
        f"{run_line(command)}\n".encode() if isinstance(command, str) else manifest_for(*command)
    )
    return files | {FILE_NAME: manifest}


def runnable(files: Files) -> list[str]:
    """The files at the top that might start a bot."""
    return _might_start({name: data for name, data in files.items() if "/" not in name})


def bots_among(files: Files) -> list[str]:
    """The files that leave little doubt that there is a bot here."""
    programs = [name for name in _theirs(files) if _is_program(name, files[name])]
    return _manifests(files) or _python_bots(files) or [n for n in programs if not _is_sideline(n)]


def archives_to_try(files: Files, uploaded: Sequence[str]) -> list[str]:
    """The archives among the files that may hold the bot, oldest first."""
    archives = [name for name in files if name.lower().endswith(ARCHIVE_ENDINGS)]
    if not archives:
        return []
    if manifests := _manifests(files):  # it may have been uploaded beside the code that it runs
        rest = {name for name in files if not is_document(name)} - {*archives, FILE_NAME}
        return [] if rest else [n for n in archives if n.encode() not in files[manifests[0]]]
    bots = bots_among(files)
    if bots and not set(bots) <= set(uploaded):
        return []
    newer = uploaded[max(map(uploaded.index, bots), default=0) :]
    return [name for name in newer or archives if name in archives]


def is_document(name: str) -> bool:
    return _DOCUMENT.fullmatch(name) is not None


def _manifest_folder(files: Files) -> str | None:
    """The bot may lie in a folder of its own, beside a report or a README."""
    folders = {folder_of(name) for name in _main_line(_manifests(files))}
    if "" in folders:
        return ""
    if len(folders) > 1:
        raise Unusable(f"It holds several bots ({listed(folders)}). Hand in one.")
    return folders.pop() if folders else None


def _main_file(files: Files, uploaded: Sequence[str]) -> str:
    if not files:
        raise Unusable("It is empty. Hand in the bot's files.")
    top, bots = runnable(files), _main_line(_python_bots(files))
    obvious = _obvious(top)
    if obvious and (not bots or obvious in bots or _launches(obvious, bots, files)):
        return obvious
    nested = _might_start({name: files[name] for name in _theirs(files) if not _is_sideline(name)})
    candidates = [name for name in bots if "/" not in name] or bots or top or nested
    candidates = [name for name in candidates if not is_foreign(files[name])] or candidates
    # A main.py that imports bot.py is the way in to it.
    imported = {m for name in candidates if _is_usual(name) for m in imported_names(files[name])}
    outermost = [name for name in candidates if _stem(name) not in imported]
    newest = [name for name in uploaded if name in candidates][-1:]
    if main := _obvious(candidates) or _obvious(outermost) or _obvious(newest):
        return main
    if not candidates:
        raise Unusable(
            f"It has no {FILE_NAME}, and nothing to run among {listed(files)}. "
            f'Add a {FILE_NAME} with a line such as: run = "python bot.py"'
        )
    lines = "".join(f"\n  {run_line(command_for(n, files))}" for n in sorted(candidates)[:5])
    raise Unusable(
        f"It is unclear which to run: {listed(candidates)}. "
        f"Add a {FILE_NAME} with one of these lines:{lines}"
    )


def _obvious(names: Collection[str]) -> str | None:
    """The only one, or within one folder the only one with a usual name."""
    if len(names) > 1 and len(set(map(folder_of, names))) == 1:
        names = [name for name in names if _is_usual(name)]
    return next(iter(names)) if len(names) == 1 else None


def _might_start(files: Files) -> list[str]:
    scripts = [name for name in files if is_python(name) and not name.startswith("test_")]
    starters = [name for name in scripts if _MAY_START.search(files[name])]
    programs = [name for name, data in files.items() if data.startswith(_PROGRAM_MARKS)]
    others = [name for name, data in files.items() if _is_program(name, data)]
    return starters or programs or scripts or others


def _python_bots(files: Files) -> list[str]:
    """Scripts that call `run`, and use Hushroom themselves or through a module of the team's."""
    scripts = [name for name in _theirs(files) if is_python(name)]
    users = {name for name in scripts if _USES_HUSHROOM.search(files[name])}
    modules = {_stem(part) for name in users for part in name.split("/")}
    return [
        name
        for name in scripts
        if _STARTS.search(files[name]) and (name in users or modules & imported_names(files[name]))
    ]


def _launches(name: str, bots: Collection[str], files: Files) -> bool:
    """Whether this file may be the way in, though it does not itself start a bot."""
    data = files[name]
    if _is_sideline(name) or is_foreign(data):
        return False
    words = {_stem(part).encode() for bot in bots for part in bot.split("/")}
    return not is_python(name) or any(word in data for word in words)


def _main_line(names: list[str]) -> list[str]:
    return [name for name in names if not _is_sideline(name)] or names


def _theirs(files: Files) -> list[str]:
    return [name for name in files if not _NOT_THEIRS.search(name)]


def _under(folder: str, files: Files) -> Files:
    return {n.removeprefix(folder): data for n, data in files.items() if n.startswith(folder)}


def _manifests(files: Files) -> list[str]:
    return [name for name in files if _is_manifest(name.rpartition("/")[2])]


def _is_manifest(name: str) -> bool:
    return name.lower() in (FILE_NAME, f"{FILE_NAME}.txt")  # Notepad adds the .txt


def _is_program(name: str, data: bytes) -> bool:
    is_executable = data.startswith(b"#!") or compiled_for(data) is not None
    return is_executable and not is_python(name) and not _LIBRARY.search(name)


def _is_sideline(name: str) -> bool:
    return bool(_SIDELINE.search(name) or _NOT_THEIRS.search(name))


def _is_usual(name: str) -> bool:
    return _stem(name).lower() in _USUAL_NAMES


def _stem(name: str) -> str:
    return PurePosixPath(name).name.partition(".")[0]
