"""The Python packages that a team asks for, as lines for pip."""

import posixpath
import re
import sys
from collections.abc import Iterator
from typing import Any

from hushroom.errors import InputError
from hushroom.isolation.runtime import OUR_PACKAGES, PROMISED_LIBRARIES
from hushroom.submissions.files import Files
from hushroom.submissions.outline import Outline
from hushroom.text import decode_text
from hushroom.userfiles import parse_toml

FILE_NAME = "requirements.txt"
_OURS = re.compile(r"(-e\s.*(egg=|/))?hushroom([-_]sdk)?(?![\w-]).*", re.IGNORECASE)
_PATH = re.compile(r"^(-[rcef] *|--(?:requirement|constraint|editable|find-links)[ =]+)?([^\s:]+)$")
_ALREADY_THERE = {
    *OUR_PACKAGES,
    *PROMISED_LIBRARIES,
    *PROMISED_LIBRARIES.values(),
    *sys.stdlib_module_names,  # the index has stale namesakes, which would hide the real ones
    "python",
}
_POETRY_CLAUSE = re.compile(r"(\^|~=?|[<>!=]=*)? *(\d[\w.*+!-]*)")


def at_the_top(files: Files) -> list[str]:
    """The lines of its main requirements.txt, which alone can replace a promised library."""
    return [n for n in _lines(files.get(FILE_NAME, b"")) if n.lower() not in PROMISED_LIBRARIES]


def elsewhere(outline: Outline) -> dict[str, list[str]]:
    """The lines of its other lists, by file."""
    lists = {}
    for name in outline.lists_named(FILE_NAME):
        if name != FILE_NAME:
            lists[name] = [_from_the_top(line, name) for line in _lines(outline.files[name])]
    for name in outline.lists_named("pyproject.toml"):
        lists[name] = _pyproject(outline.files[name], name)
    return {
        name: wanted
        for name, lines in lists.items()
        if (wanted := [line for line in lines if module_of(line) not in _ALREADY_THERE])
    }


def module_of(line: str) -> str:
    """What the package is likely to be imported as."""
    return re.split(r"[^\w./-]", line)[0].lower().replace("-", "_")


def _lines(data: bytes) -> list[str]:
    lines = map(str.strip, decode_text(data).splitlines())
    return [line for line in lines if line and line[0] != "#" and not _OURS.fullmatch(line)]


def _from_the_top(line: str, file: str) -> str:
    """A path in a list starts at that list, and pip is run at the top."""
    match = _PATH.match(line)
    if match and (match[1] or re.search(r"^\.|/|\.whl$", line)):
        return (match[1] or "") + posixpath.join(".", posixpath.dirname(file), match[2])
    return line


def _pyproject(data: bytes, name: str) -> list[str]:
    """Nothing if it cannot be read: the file mostly holds the settings of other tools."""
    try:
        table = parse_toml(data, name)
        listed = table.get("project", {}).get("dependencies", [])
        poetry = table.get("tool", {}).get("poetry", {}).get("dependencies", {})
        lines = [listed] if isinstance(listed, str) else listed or _poetry(poetry, name)
        return _lines("\n".join(lines).encode())
    except (InputError, AttributeError, TypeError, ValueError):
        return []


def _poetry(table: dict[str, Any], file: str) -> Iterator[str]:
    for name, value in table.items():
        choices = value if isinstance(value, list) else [value]
        spec = choices[0] if len(choices) == 1 else {}  # among several, pip finds one that suits
        spec = spec if isinstance(spec, dict) else {"version": spec}
        if spec.get("optional") or _OURS.fullmatch(name):
            continue
        line = name + (f"[{','.join(spec['extras'])}]" if spec.get("extras") else "")
        if "path" in spec:
            line = _from_the_top(f"./{spec['path']}", file)
        elif "git" in spec:
            revision = spec.get("rev") or spec.get("tag") or spec.get("branch") or "HEAD"
            line += f" @ git+{spec['git']}@{revision}"
        elif "url" in spec:
            line += f" @ {spec['url']}"
        else:
            clauses = _POETRY_CLAUSE.findall(str(spec.get("version", "")).split("|")[-1])
            line += ",".join(_clause(*clause) for clause in clauses)
        markers = [f"({spec['markers']})"] if "markers" in spec else []
        markers += [f"sys_platform == {spec['platform']!r}"] if "platform" in spec else []
        yield f"{line} ; {' and '.join(markers)}" if markers else line


def _clause(operator: str, version: str) -> str:
    """Poetry's ^1.2.3 allows anything below 2, and its ~1.2.3 anything below 1.3."""
    if operator not in ("^", "~"):
        return ("==" if operator in ("", "=") else operator) + version
    numbers = [int(number) for number in re.findall(r"(?:^|\.)(\d+)", version)]
    kept = 1 if operator == "~" else next((at for at, n in enumerate(numbers) if n), len(numbers))
    *same, last = numbers[: kept + 1]
    return f">={version},<{'.'.join(map(str, [*same, last + 1]))}"
