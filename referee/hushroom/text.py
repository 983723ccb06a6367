"""Users' text stays text: in a terminal, in a spreadsheet, and in a sentence."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable
from functools import cache, partial

# Escape sequences, and the marks that break or reorder a line.
_CONTROLS = r"[^\P{Cc}\t]|[\p{Bidi_Control}\p{Zl}\p{Zp}\p{Cs}]"
# Those in the first group shape Persian, Indic scripts and emoji, so they show, and are let be.
_INVISIBLE = r"""(?x)
        (?: (?<=\p{Joining_Type=D}\p{Mn}{0,3}) \u200c (?=[\p{Joining_Type=D}\p{Joining_Type=R}])
          | (?<=\p{ccc=Virama}) [\u200c\u200d] | \u200d (?=\p{ccc=Virama})
          | (?<=\p{Extended_Pictographic}[\ufe0f\p{Emoji_Modifier}]?) \u200d (?=\p{ExtPict})
          | (?<=[^\P{ExtPict}\p{Emoji_Presentation}]) \ufe0f | (?<=[0-9\#*]) \ufe0f (?=\u20e3)
          | (?<=\U0001f3f4) [\U000e0061-\U000e007a]{5} \U000e007f
        ) (*SKIP)(*FAIL)
        | [\p{Default_Ignorable_Code_Point}\u2800\ufff9-\ufffb]"""
# Two spaces or more at the start are an indent.
_UNSEEN_SPACE = r"^ (?! )| $|\t|[^\P{Zs} \u3000]|^\u3000|\u3000$"
_FORMULA = re.compile(r"\s*[=+\-@\uff1d\uff0b\uff0d\uff20]|[\t\r\n]")
_ENCODINGS = ["utf-8", "cp1252", "latin-1"]  # for a file without a byte-order mark
_EMPTY_FILES = {"\ufeff".encode(f"utf-{n}") for n in ("8", "16-le", "16-be", "32-le", "32-be")}


def decode_text(data: bytes) -> str:
    text, _ = text_and_encoding(data)
    return re.sub("\r\n?", "\n", text.lstrip("\ufeff").rstrip("\x1a"))


def text_and_encoding(data: bytes) -> tuple[str, str]:
    """Encoding the text again gives the same bytes, less their byte-order mark."""
    if data in _EMPTY_FILES:
        return "", "utf-8"
    if data.isascii():  # nearly every file is, and the library is slow to load
        return data.decode(), "utf-8"
    from bs4 import UnicodeDammit

    decoded = UnicodeDammit(data, user_encodings=_ENCODINGS)
    return str(decoded.unicode_markup), str(decoded.original_encoding)


def one_line(text: str) -> str:
    """For a name or a table's cell. Texts that differ also look different."""
    return _escaper(_UNSEEN_SPACE)(_visible(text))


def printable(text: str) -> str:
    return "\n".join(_visible(line.removesuffix("\r")) for line in text.split("\n"))


def cell(value: object) -> object:
    """A spreadsheet would run text that starts like a formula. Numbers are left as they are."""
    if not isinstance(value, str):
        return value
    text = _escaper(_CONTROLS)(value)
    return f"'{text}" if _FORMULA.match(value) else text


def _visible(text: str) -> str:
    return _escaper(_INVISIBLE)(_escaper(_CONTROLS)(text))


@cache
def _escaper(pattern: str) -> Callable[[str], str]:
    import regex  # it knows Unicode's properties. A worker prints nothing, and need not load it.

    return partial(regex.compile(pattern).sub, lambda match: _code_of(match[0]))


def _code_of(character: str) -> str:
    return r"\x20" if character == " " else character.encode("unicode_escape").decode()


def match_spelling(written: str, choices: Iterable[str]) -> str:
    """The choice that was meant, whatever its capitals and hyphens, or else what was written."""

    def letters(text: str) -> str:
        return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))

    choices = sorted(choices, key=lambda choice: choice != written)
    return next((choice for choice in choices if letters(choice) == letters(written)), written)


def sentence(text: str) -> str:
    return text if text.endswith((".", "?", "!")) else f"{text}."


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def number(value: float | None, places: int = 2) -> str:
    return "-" if value is None else f"{value:,.{0 if abs(value) >= 1000 else places}f}"


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(1, seconds):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 90 * 60 else f"{seconds / 3600:.1f} h"


def shared_start(texts: Collection[str]) -> str:
    """What they all begin with. Python 3.15 deprecates os.path.commonprefix, which did this."""
    first, last = min(texts, default=""), max(texts, default="")
    while not last.startswith(first):
        first = first[:-1]
    return first
