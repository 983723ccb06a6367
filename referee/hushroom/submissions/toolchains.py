"""The compilers and interpreters that bots' commands name."""

import os
import re
import shlex
import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path

_JDK = ("default-jdk-headless", "openjdk")
_NODE = ("nodejs npm", "node")
_COMPILER = ("build-essential", "gcc")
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
_PYTHONS = ("python", "python3")
_NOT_FOUND = re.compile(r"([\w.+-]+): (?:command )?not found|([\w.+-]+): No such file or directory")


def install_hint(program: str) -> str:
    if program not in _PACKAGES:
        return f"Install {program}, and make sure that it is on the PATH."
    debian, homebrew = _PACKAGES[program]
    return f"Install it with `sudo apt install {debian}`, or on macOS `brew install {homebrew}`."


def missing_tool_in(output: str) -> str | None:
    """A toolchain or header that a failed command's output says it could not find."""
    names = (match[1] or match[2] for match in _NOT_FOUND.finditer(output))
    return next((name for name in names if name in _PACKAGES), None)


def programs_in(command: Sequence[str], folder: Path) -> list[str]:
    """The programs from outside the bot's folder that a command is likely to start."""
    if not command:
        return []
    words, script = [command[0]], command[2] if tuple(command[:2]) == ("sh", "-ec") else ""
    own = [folder / word for word in command[:2] if not os.path.isabs(word)]
    for path in filter(os.path.isfile, own):
        with path.open("rb") as file:
            text = file.read(8192).decode(errors="replace")
        if text.startswith("#!") or path.suffix == ".sh":
            script += text
    if script.startswith("#!") and "/" in command[0]:
        words += script[2:].partition("\n")[0].split()[:2]
    words += [word for word in re.findall(r"[\w+-]+", script) if word in _PACKAGES]
    local = re.compile(r"[^/].*/.*|-.*")
    return [w for w in dict.fromkeys(words) if w not in _PYTHONS and not local.fullmatch(w)]


def folders_for(programs: Iterable[str]) -> tuple[list[Path], list[Path]]:
    """For toolchains kept in places such as ~/.nvm or /opt: the PATH, and what must be visible."""
    path, reads = [], []
    for found in filter(None, map(shutil.which, programs)):
        link = Path(found).absolute()
        path.append(link.parent)
        for binary in (link, link.resolve()):
            prefix = binary.parent.parent
            if binary.parent.name == "bin" and prefix not in (Path.home(), Path("/")):
                parts = ("bin", "lib", "lib64", "libexec", "include", "conf", "pyvenv.cfg")
                reads += [prefix / part for part in parts if (prefix / part).exists()]
            elif binary.parent != Path("/bin"):
                reads.append(binary)
    return list(dict.fromkeys(path)), list(dict.fromkeys(reads))


def shown(command: Sequence[str]) -> str:
    return command[2].strip() if tuple(command[:2]) == ("sh", "-ec") else shlex.join(command)
