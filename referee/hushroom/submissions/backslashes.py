r"""Paths in bot.toml that were written for Windows, as in `src\bot.py`.

A backslash also escapes, in TOML and in the shell, so only those that part a path are turned.
"""

import re
from collections.abc import Callable, Collection

_MOST_PATHS = 500  # each is looked for among all the bot's files
_PATH = re.compile(r"(?<![\w.-])[\w.-]+(?:\\{1,2}(?:\.\.|[\w*][\w.*-]*))+")
_QUOTED = re.compile(r"""('[^']*'|"[^"]*")""")
_COMMAND_IN_DOUBLE_QUOTES = re.compile(r'(?im)^([ \t]*(?:run|build) *= *")([^"\n]+)')
_NO_LIKELY_ESCAPE = re.compile(r"(?<!\\)\\(?![\\nt]|[uU][0-9a-fA-F]{4})")


def in_toml(text: str, names: Collection[str]) -> str:
    r"""Turn them before TOML takes the `\b` of `src\bot.py` for a backspace."""
    listing = "".join(f"/{name}/\n" for name in names).replace(" ", "/")

    def if_handed_in(path: str) -> str:
        turned = re.sub(r"\\+", "/", path)
        return (
            turned if f"/{turned.lstrip('./').partition('*')[0].rstrip('/')}/" in listing else path
        )

    def if_no_escape(path: str) -> str:
        return path.replace("\\", "\\\\") if _NO_LIKELY_ESCAPE.search(path) else path

    text = _PATH.sub(lambda path: if_handed_in(path[0]), text, count=_MOST_PATHS)
    return _COMMAND_IN_DOUBLE_QUOTES.sub(lambda m: m[1] + _unquoted(m[2], if_no_escape), text)


def in_command(command: str, names: Collection[str]) -> str:
    """Turn those that the shell would only drop. Such a path may name what the build makes."""

    def turned(path: str) -> str:
        is_escape = "\\\\" in path or path.replace("\\", "") in names
        return path if is_escape else path.replace("\\", "/")

    return _unquoted(command, turned)


def _unquoted(text: str, change: Callable[[str], str]) -> str:
    parts = _QUOTED.split(text)
    parts[::2] = [_PATH.sub(lambda path: change(path[0]), part) for part in parts[::2]]
    return "".join(parts)
