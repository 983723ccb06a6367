"""From a fault, and what the bot printed, to what its author should do."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from hushroom.commands.check.twists import Twist
from hushroom.games import Game
from hushroom.match.seat import Failure
from hushroom_protocol import FAULT_KINDS

SLOW_START = (
    "Do less before the bot connects: import only what you use, and compute big tables ahead of "
    "time, or in the `build` step of bot.toml."
)
SLOW_MOVE = (
    "Look for an endless loop, or do less work for each move: a request's `time_ms` says how "
    "long you have. The machine that grades you may be slower than this one."
)
NOT_REPRODUCIBLE = (
    "It is not reproducible: given the same messages, it made other moves.",
    "Draw all chance from the SDK's generator, or from the `seed` in `start`, and don't let the "
    "clock choose a move. Until then an audit cannot clear it, and `debug` cannot repeat a game.",
)
CARRIED_STATE = (
    "Its moves depend on the games that its process played before.",
    "Unless you mean that, state is left from the last game. Reset it at every `start` (globals "
    "and class attributes too), and seed your generator there.",
)
TWISTS = {
    Twist.LATER_GAME: "The same game goes well in a new process, so state is left from the last "
    "game. Reset it at every `start` (globals and class attributes too), and exit only on `bye`.",
    Twist.SUBSTITUTED_MOVE: "This came after the referee had substituted a move, as it does for a "
    "late one. Believe what the next request says was played, not your memory of what you sent, "
    "expect nil where a result is missing, and don't answer a `fault` message.",
    Twist.UNKNOWN_KEY: "This came when the messages had an extra key. Read keys by name, and "
    "ignore unknown keys: a later referee may add some.",
    Twist.UNKNOWN_TYPE: "This came after a message of an unknown type. Ignore such messages, and "
    "send no reply: a later referee may add some.",
}

_LINES_SHOWN = 12
_LONGEST_LINE = 300
_FAULT_ECHO = re.compile(f"^hushroom: ({'|'.join(FAULT_KINDS)}): .*\n?", re.MULTILINE)
_BRIDGE_NOTE = re.compile(r"^hushroom: this bot (.*flush.*)", re.MULTILINE)
_TRACEBACK = re.compile(r"^Traceback \(most recent call last\):\n(?: .*\n)+(.*)", re.MULTILINE)
_SDK_FRAME = re.compile(r'^  File ".*/hushroom_sdk/.*\n(?:    .*\n)*', re.MULTILINE)
_NOT_A_PART_OF_THE_KIND = re.compile(r"'[^']*'|\"[^\"]*\"|(?<!line )\b\d\w*")

# The first whose pattern is in the fault's kind and text, or in the output that explains it.
_REMEDIES = {
    "No module named": "Name the library in a requirements.txt or a pyproject.toml, in a folder "
    "with the bot. If the module is your own, put it in that folder.",
    "Read-only file system": "A bot may write only in its own folder and in /tmp. Past the first "
    "64 MB of a submission, smallest files first, its files are read-only: write to a new one.",
    "No space left on device": "Write less. What a bot writes in its folder and in /tmp together "
    "counts towards --scratch-mb.",
    "FileNotFoundError|ENOENT": "A bot sees only its own folder. Put the file in there, and open "
    "it by a relative path. What a bot writes is private to its seat, and gone when it ends.",
    "EOFError|BdbQuit": "A bot has no keyboard. Remove `input()` and `breakpoint()`, or run it by "
    "hand with `hushroom debug`.",
    "Network is unreachable|name resolution": "A bot has no network. Hand in all that it needs.",
    "This bot plays .*, but": "Give the right --game, or use this game's bot class.",
    "status 0 before it said hello": "It ended without connecting. Call the SDK's `run` at the "
    'end of the file, as in `MyBot.run()`. For JSON lines, set transport = "stdio" in bot.toml.',
    "^timeout: did not say hello": f"{SLOW_START} If it speaks JSON lines, bot.toml needs "
    'transport = "stdio".',
    "^timeout": SLOW_MOVE,
    "stray print": "Print your own notes to standard error.",
    "`return` missing|by sending nil": "Return a move on every path through the method.",
    "needs a method": "Add that method, and check the spelling of its name.",
    "cannot be sent": "Return plain numbers, strings and lists.",
    "^limit: printed": "Print less, or take out the debugging output.",
    "^limit: computed out of turn": "Compute only while a request is waiting for your move.",
    "^limit": "Stay within that limit. If your course sets another, give it here as a flag.",
    "^protocol": "Send one `hello`, and then one `move` for each `act`, with that request's `id`. "
    "Answer nothing else. See docs/protocol.md.",
    "^crash: (exited with status 0|hung up)": "Keep reading messages until `bye`.",
    "^crash: .*SIG(SEGV|BUS)": "Look for an index out of range, a null pointer or endless "
    "recursion. In C, run it by hand after a build with -g -fsanitize=address.",
    "^crash|gave up its move": "Mend the error that is shown. To stop in a debugger, run it by "
    "hand: see docs/testing-a-bot.md.",
}
_ANY_ILLEGAL_MOVE = "Check each move against the rules before you send it."


def remedy_for(game: Game, failure: Failure, output: str, left_behind: Sequence[str]) -> str:
    """`left_behind` lists the files beside a lone script that it seems to use."""
    evidence = f"{failure.kind}: {failure.text}"
    if failure.kind in ("crash", "illegal"):  # or an error that it printed was one that it survived
        evidence += f"\n{output}"
    if missed := [name for name in left_behind if _is_missed(name, evidence)]:
        return hand_in_a_folder(missed)
    if note := _BRIDGE_NOTE.search(output):
        return f"It {note[1]}"
    own = game.remedies if _broke_a_rule(failure) else _REMEDIES
    found = (text for pattern, text in own.items() if re.search(pattern, evidence))
    return next(found, _ANY_ILLEGAL_MOVE)


def hand_in_a_folder(names: Sequence[str]) -> str:
    return (
        f"A lone file is handed in alone, without {', '.join(names[:5])}. Put all that it needs "
        "in one folder, and check and hand in that folder."
    )


def likeness(game: Game, failure: Failure) -> str:
    """The same for faults that are one mistake, made with other numbers."""
    known = (pattern for pattern in game.remedies if re.search(pattern, failure.text))
    return next(known, None) or _NOT_A_PART_OF_THE_KIND.sub("", failure.text)


def explaining_output(failure: Failure, log: str) -> str:
    """The traceback behind a fault, or else the last that the bot printed."""
    if _broke_a_rule(failure) or failure.kind == "protocol":
        return ""
    log = _FAULT_ECHO.sub("", log)
    for traceback in _TRACEBACK.finditer(log):
        if traceback[1][:100] in failure.text:
            return last_lines(traceback[0])
    return last_lines(log)


def first_traceback(log: str) -> str:
    found = _TRACEBACK.search(log)
    return last_lines(found[0]) if found else ""


def last_lines(output: str) -> str:
    lines = _SDK_FRAME.sub("", output).strip("\n").splitlines()
    return "\n".join(line[:_LONGEST_LINE] for line in lines[-_LINES_SHOWN:])


def _broke_a_rule(failure: Failure) -> bool:
    return failure.kind == "illegal" and not failure.text.startswith("gave up its move")


def _is_missed(name: str, evidence: str) -> bool:
    module = PurePosixPath(name).parts[0].removesuffix(".py")
    quoted = rf"No module named '{re.escape(module)}[.']|(No such|open).*{re.escape(name)}"
    return re.search(quoted, evidence) is not None
