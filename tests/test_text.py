import random

import pytest

from hushroom.text import cell, decode_text, one_line, printable


def test_names_that_differ_by_what_cannot_be_seen_look_different():
    unseen = (
        "\u200b\u200c\u200d\u200e\u200f\u2028\u2029\u2060\ufeff\u00ad\u061c\u3164\ufe0f\u00a0\t"
    )
    names = ["ann", "ann ", " ann", *(f"an{c}n" for c in unseen), "ann\U000e0041"]
    shown = [one_line(name) for name in names]
    assert len(set(shown)) == len(names)
    assert all(name.isascii() and name.isprintable() and name == name.strip() for name in shown)
    assert printable("  a\u200f\u2028 \n\tb") == "  a\\u200f\\u2028 \n\tb"


@pytest.mark.parametrize(
    "name",
    [
        "\u0639\u0644\u06cc\u200c\u0631\u0636\u0627",  # Persian, with a non-joiner
        "\u0dc1\u0dca\u200d\u0dbb\u0dd3",  # Sinhala, with a joiner
        "\U0001f469\U0001f3fd\u200d\U0001f4bb \u2764\ufe0f\u200d\U0001f525 1\ufe0f\u20e3",
        "\U0001f3f4\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
        "\u5c71\u7530\u3000\u592a\u90ce",
    ],
)
def test_ordinary_names_in_other_scripts_are_left_alone(name):
    assert one_line(name) == name


def test_a_spreadsheet_gets_the_exact_name():
    assert cell("a\u200bb ") == "a\u200bb "


def test_text_is_decoded_however_short_it_is():
    rng = random.Random(1)
    for length in [*range(6)] * 50:
        text = "".join(rng.choices('a "\n\u00e9\u00f1\u201c\u00bd\u20ac', k=length))
        for encoding in ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"):
            assert decode_text(f"\ufeff{text}".encode(encoding)) == text
        assert decode_text(text.encode()) == text
        assert decode_text(f"\u00e9 {text}".encode("cp1252")) == f"\u00e9 {text}"
