"""The compilers and interpreters that bots' commands name."""

import os
import re
import shlex
import shutil
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from hushroom.isolation import managers
from hushroom.systems import system

_JDK = ("default-jdk-headless", "--cask temurin")  # Homebrew's `openjdk` is not put on the PATH
_NODE = ("nodejs npm", "node")
_COMPILER = ("build-essential", "")
_PACKAGES = {
    **dict.fromkeys(("java", "javac", "jar"), _JDK),
    **dict.fromkeys(("node", "npm", "npx"), _NODE),
    **dict.fromkeys(("cc", "gcc", "c++", "g++", "make"), _COMPILER),
    **dict.fromkeys(("cargo", "rustc"), ("cargo", "rust")),
    "go": ("golang", "go"),
    "jq": ("jq", "jq"),
    "pkg-config": ("pkg-config", "pkg-config"),
    "zmq.h": ("libzmq3-dev", "zeromq"),
    "msgpack.h": ("libmsgpack-dev", "msgpack"),
}
KNOWN_TOOLS = frozenset(_PACKAGES)
PYTHONS = ("python", "python3")
_PARTS = ("bin", "lib", "lib64", "libexec", "include", "conf", "boot", "jmods", "pyvenv.cfg")
# Go, Zig and .NET have layouts of their own. Each is known by one path in it.
_OWN_PARTS = {
    "pkg/tool": ("pkg", "src", "go.env", "VERSION"),
    "lib/std/std.zig": ("lib",),
    "host/fxr": ("host", "sdk", "sdk-manifests", "shared", "packs"),
}
_NOT_FOUND = re.compile(r"([\w.+-]+): (?:command )?not found|([\w.+-]+): No such file or directory")


class Toolchain(NamedTuple):
    path: tuple[Path, ...]
    reads: tuple[Path, ...]
    variables: tuple[tuple[str, str], ...]


def install_hint(program: str) -> str:
    if remedy := system.remedy_for_lack_of(program):
        return remedy
    if program not in _PACKAGES:
        return f"Install {program}, and make sure that it is on the PATH."
    debian, homebrew = _PACKAGES[program]
    macos = f"brew install {homebrew}" if homebrew else "xcode-select --install"
    return f"Install it with `sudo apt install {debian}`, or on macOS `{macos}`."


def missing_tool_in(output: str) -> str | None:
    """A toolchain or header that a failed command's output says it could not find."""
    if "Unable to locate a Java Runtime" in output:  # macOS has a `javac` even without one
        return "javac"
    names = (match[1] or match[2] for match in _NOT_FOUND.finditer(output))
    return next((name for name in names if name in _PACKAGES), None)


def toolchain_for(programs: Iterable[str]) -> Toolchain:
    """What these programs need, if they are kept in places such as ~/.nvm or /opt."""
    names = list(dict.fromkeys(programs))
    places: dict[Path, list[Path]] = {}
    reads: list[Path] = []
    variables: dict[str, str] = {}
    for name in names:
        if (link := managers.find_program(name)) is None:
            continue
        real = link.resolve()
        names += [needed for needed in _interpreters(real) if needed not in names]
        parts = [part for hop in _hops(link) for part in _installation(hop)]
        reads += parts
        # A link that is shown by itself becomes a copy, which cannot find the rest of its kit.
        folder = real.parent if link in parts and real.name == link.name else link.parent
        places.setdefault(Path(shutil.which(name) or name).parent, []).append(folder)
        proxied = managers.proxy_needs(link)
        reads += proxied.reads
        variables |= proxied.variables | _home_variables(real)
    order = {Path(folder): rank for rank, folder in reversed([*enumerate(os.get_exec_path())])}
    path = [each for at in sorted(places, key=lambda at: order.get(at, -1)) for each in places[at]]
    reads = [each for each in reads if not Path.home().resolve().is_relative_to(each.resolve())]
    return Toolchain((*dict.fromkeys(path),), (*dict.fromkeys(reads),), (*variables.items(),))


def shown(command: Sequence[str]) -> str:
    return command[2].strip() if tuple(command[:2]) == ("sh", "-ec") else shlex.join(command)


def _interpreters(program: Path) -> list[str]:
    """What a tool that is only a script starts, as `tsc` does node and `kotlinc` does java."""
    text = managers.script_text(program)
    words = text[2:].partition("\n")[0].split()[:2] + ["java"] * ("JAVA_HOME" in text)
    return [word for word in words if word[0] != "-" and word not in PYTHONS]


def _hops(link: Path) -> Iterator[Path]:
    """Each name on the way from a link to its file."""
    yield link.resolve()
    yield link
    while link.is_symlink():
        link = Path(os.path.normpath(link.parent.resolve() / link.readlink()))
        if not link.is_relative_to("/etc/alternatives"):  # which every sandbox shows
            yield link


def _installation(program: Path) -> list[Path]:
    """Never the whole of its folder, where people also keep their credentials and their work."""
    folder = program.parent
    prefix = folder.parent if folder.name == "bin" else folder
    if folder == Path("/bin"):
        return []
    if prefix.resolve() in (Path.home().resolve(), Path("/")):
        return [program]
    parts = [*_PARTS, f"share/{program.name}", f"etc/{program.name}"] if prefix != folder else []
    parts += [part for mark, own in _OWN_PARTS.items() if (prefix / mark).exists() for part in own]
    found = [prefix / part for part in parts if (prefix / part).exists()]
    return found if prefix != folder else [program, *found]


def _home_variables(program: Path) -> dict[str, str]:
    """Those such as GOROOT and JAVA_HOME, where they name this very installation."""
    stem = "JAVA" if program.name in ("javac", "jar") else program.name.upper()
    home = program.parent.parent if program.parent.name == "bin" else program.parent
    names = (f"{stem}_HOME", f"{stem}_ROOT", f"{stem}ROOT")
    return {
        n: str(home) for n in names if n in os.environ and Path(os.environ[n]).resolve() == home
    }
