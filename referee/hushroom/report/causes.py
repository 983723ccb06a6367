"""Why a team was excluded, for a public page.

What a bot printed can quote its code, so only a line's number or a module's name is taken from it.
"""

import builtins
import re

from hushroom.results.reader import Team

_WITHHELD = "The reason is withheld, because it could name the team."
_BARE_EXIT = re.compile(
    r"It exited with status [1-9]\d* before it said hello\.|The build exited .*\d\."
)
_LINES_READ, _LONGEST_LINE = 200, 500
_ERRORS = "|".join(name for name in vars(builtins) if name.endswith("Error"))
_PLACE = re.compile(r'^\s*File ".*", line (\d{1,7})\b|^/\S+\.[cm]?js:(\d{1,7})$')
_CAUSES = {
    r"^(SyntaxError|IndentationError|TabError)\b|[Ss]yntax error": (
        "Its code has a syntax error{line}. Correct it, and run the bot once before handing it in."
    ),
    r"(No module named|Cannot find (module|package)) '(?P<module>[\w.@/-]{1,40}(?='))?": (
        "It imports a module that is missing{module}. Hand that file in with the bot, or list the "
        "library in requirements.txt (package.json for JavaScript)."
    ),
    r"^ImportError\b|ClassNotFoundException|NoClassDefFoundError": (
        "It imports a name that cannot be found. Check its spelling, and the library's version."
    ),
    r"Read-only file system|EROFS|Permission denied|EACCES": (
        "It tried to write or open a file where a bot may not. Use a relative path, or /tmp."
    ),
    r"No space left on device|ENOSPC": "It wrote more than a bot has room for. Write less.",
    r"FileNotFound|NoSuchFileException|ENOENT|No such file or directory": (
        "It tried to read or write at a path that does not exist. A bot sees only its own folder, "
        "so use a relative path, and hand in any file that it reads."
    ),
    r"Network is unreachable|name resolution|ENETUNREACH|EAI_AGAIN": (
        "It tried to use the network, which a bot does not have. Hand in all that it needs."
    ),
    r"^EOFError|BdbQuit": "It waited for a keyboard. Remove input() and breakpoint().",
    r"MemoryError|out of memory": "It ran out of memory as it started. Load less.",
    r"No matching distribution|No solution found|E404|ETARGET": (
        "A library that it asks for could not be installed. Check its name and version."
    ),
    r"^\S+:\d+(:\d+)?: (fatal )?error|^error\[E\d+\]": (
        "Its code does not compile. Build it from a clean copy before handing it in."
    ),
    rf"^(?P<error>{_ERRORS})\b": "It stopped with {error} as it started. Mend that error.",
}


def cause_of_exclusion(team: Team, *, aliased: bool) -> str:
    cause, reason = _cause(team.output, aliased), str(team.exclusion)
    if aliased:
        return (
            f"{cause} Other details are withheld, because they could name the team."
            if cause
            else _WITHHELD
        )
    if not cause:
        return reason
    return cause if _BARE_EXIT.fullmatch(reason) else f"{reason} {cause}"


def _cause(output: str, aliased: bool) -> str:
    """From the last line that tells, since a bot can survive an earlier error."""
    lines = [line[:_LONGEST_LINE] for line in output.splitlines()[-_LINES_READ:]]
    for index in reversed(range(len(lines))):
        for pattern, words in _CAUSES.items():
            if found := re.search(pattern, lines[index]):
                places = [place for line in lines[:index] if (place := _PLACE.match(line))]
                module = None if aliased else found.groupdict().get("module")
                return words.format(
                    line=f" on line {places[-1][1] or places[-1][2]}" if places else "",
                    module=f", {module}" if module else "",
                    error=found.groupdict().get("error"),
                )
    return ""
