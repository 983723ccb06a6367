"""Users' text stays text: in a terminal, in a spreadsheet, and in a sentence."""

import re
import unicodedata
from collections.abc import Iterable

# Escape sequences, and the marks that reorder a line.
_CONTROLS = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_FORMULA = re.compile(r"\s*[=+\-@\uff1d\uff0b\uff0d\uff20]|[\t\r\n]")


def one_line(text: str) -> str:
    return _CONTROLS.sub(lambda control: control[0].encode("unicode_escape").decode(), text)


def printable(text: str) -> str:
    return "\n".join(one_line(line.removesuffix("\r")) for line in text.split("\n"))


def cell(value: object) -> object:
    """A spreadsheet would run text that starts like a formula. Numbers are left as they are."""
    if not isinstance(value, str):
        return value
    return f"'{one_line(value)}" if _FORMULA.match(value) else one_line(value)


def match_spelling(written: str, choices: Iterable[str]) -> str:
    """The choice that was meant, whatever its capitals and hyphens, or else what was written."""

    def letters(text: str) -> str:
        return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))

    choices = sorted(choices, key=lambda choice: choice != written)
    return next((choice for choice in choices if letters(choice) == letters(written)), written)


def sentence(text: str) -> str:
    return text if text.endswith((".", "?", "!")) else f"{text}."


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(1, seconds):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 90 * 60 else f"{seconds / 3600:.1f} h"
