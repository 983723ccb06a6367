"""What a bot's commands are likely to start, as far as reading them can tell."""

import posixpath
import re
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from hushroom.submissions.files import Files
from hushroom.submissions.manifest import Manifest
from hushroom.submissions.toolchains import KNOWN_TOOLS, PYTHONS

_SCRIPT_BYTES = 16384
_SOURCE_BYTES = 2**20
_MOST_SCRIPTS = 20
_MOST_WORDS = 5000
_MAKEFILES = ("GNUmakefile", "makefile", "Makefile")
_WORD = re.compile(r"""'([\w ./-]+\.\w+)'|"([\w ./-]+\.\w+)"|(\$?[\w./+-]+)""")
_COMMAND_NAME = re.compile(
    r"(?:^|[;&|(`]|\b(?:exec|then|else|do|env) )[ \t@]*(?:\w+=[^\s;&|]* +){0,9}([\w.+-]+)(?=\s|$)",
    re.MULTILINE,
)
_IMPORT = re.compile(r"^(?:from +([\w.]+) +import|import) +([\w., ]*)", re.MULTILINE)


@dataclass(frozen=True)
class Outline:
    files: Files
    programs: list[str]
    """Those from outside the bot's folder."""
    entries: list[str]
    """The bot's own files that its commands name."""
    folders: list[str]
    """The top, and each folder on the way to an entry. But for the top, each ends in a slash."""

    def lists_named(self, name: str) -> list[str]:
        """The file of this name, whatever its capitals, in each folder that has one."""
        spelled = {each.lower(): each for each in self.files}
        found = (
            wanted if (wanted := folder + name) in self.files else spelled.get(wanted.lower(), "")
            for folder in self.folders
        )
        return [*dict.fromkeys(filter(None, found))]

    def quotes(self, text: str) -> bool:
        """Whether an entry has a string that begins so, as it would to import a Node package."""
        quoted = re.compile(b"[\"']" + re.escape(text.encode(errors="replace")) + b"[\"'/]")
        return any(quoted.search(self.files[name]) for name in self.entries)

    def imports(self) -> set[str]:
        """The libraries without which its Python cannot start: it imports them unindented."""
        own: dict[str, list[str]] = defaultdict(list)
        for path in (PurePosixPath(name) for name in self.files if name.endswith(".py")):
            own[path.parent.name if path.stem == "__init__" else path.stem].append(str(path))
        folders = {part for name in self.files for part in name.split("/")[:-1]}
        unread, found = [name for name in self.entries if name.endswith(".py")], set[str]()
        while unread:
            text = self.files[unread.pop()][:_SOURCE_BYTES].decode(errors="replace")
            for source, names in _IMPORT.findall(text):
                items = [words[0] for item in names.split(",") if (words := item.split())]
                found |= {name.partition(".")[0] for name in ([source] if source else items)}
                for part in ".".join([source, *items]).split("."):
                    unread += own.pop(part, ())
        stems = {PurePosixPath(name).stem for name in self.files}
        return found - {"", *stems, *folders, *sys.stdlib_module_names}


def outline_of(manifest: Manifest, files: Files) -> Outline:
    programs: list[str] = []
    words: list[str] = []
    for command in filter(None, (manifest.build, manifest.run)):
        programs.append(command[0])
        words += command
        if posixpath.basename(command[0]) in ("sh", "bash", "env"):
            _read_script("\n".join(command[1:])[:_SCRIPT_BYTES], programs, words)
    read: set[str] = set()
    while True:
        entries = [*dict.fromkeys(_own_files(words[:_MOST_WORDS], files))]
        scripts = [name for name in entries if name not in read and _is_script(name, files[name])]
        if not scripts or len(read) == _MOST_SCRIPTS:
            break
        read.add(scripts[0])
        _read_script(files[scripts[0]][:_SCRIPT_BYTES].decode(errors="replace"), programs, words)
    for name in entries:
        if files[name].startswith(b"#!") and not name.endswith(".py"):
            programs += files[name][2:200].decode(errors="replace").partition("\n")[0].split()[:2]
    folders = [parent for name in entries for parent in reversed(PurePosixPath(name).parents[:-1])]
    programs = [*dict.fromkeys([*programs, *(n.removesuffix(".exe") for n in programs)])]
    outside = [n for n in programs if n not in PYTHONS and not re.fullmatch(r"[^/].*/.*|-.*", n)]
    return Outline(files, outside, entries, [*dict.fromkeys(["", *(f"{f}/" for f in folders)])])


def _read_script(text: str, programs: list[str], words: list[str]) -> None:
    programs += [word for word in re.findall(r"[\w+-]+", text) if word in KNOWN_TOOLS]
    text = re.sub(r"(?m)^[ \t]*#.*", "", text)
    programs += _COMMAND_NAME.findall(text)
    for word in map("".join, _WORD.findall(text)):
        words.append(word.partition("/")[2] if word.startswith("$") else word)  # $here/bot.py


def _own_files(words: Sequence[str], files: Files) -> Iterator[str]:
    """A word may name a file, a module or a folder to run, from the top or after a `cd`."""
    places, base_names = [""], {posixpath.basename(name) for name in files}
    for before, word in zip(["", *words], words, strict=False):
        path = word.replace(".", "/") if before == "-m" else word.lstrip("/")
        endings = ["", "/__main__.py", "/index.js", ".js"] + [".py"] * (before == "-m")
        names = [path + ending for ending in endings] if word else []
        if before in ("cd", "-C", "--prefix") and len(places) < _MOST_SCRIPTS:
            places += [path, posixpath.join(places[-1], path)]
        names += _MAKEFILES if "make" in (before, word) or before == "-C" else ()
        names += ["package.json"] if word in ("npm", "npx") or before == "--prefix" else []
        names = [name for name in names if posixpath.basename(name) in base_names]
        found = (posixpath.normpath(posixpath.join(at, name)) for at in places for name in names)
        yield from (name for name in found if name in files)


def _is_script(name: str, data: bytes) -> bool:
    is_script = name.endswith(".sh") or (data.startswith(b"#!") and not name.endswith(".py"))
    return is_script or posixpath.basename(name) in _MAKEFILES
