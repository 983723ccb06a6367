"""Templates, and the scripts and styles that pages load."""

import re
from collections.abc import Sequence
from dataclasses import fields
from functools import cache
from importlib.resources import files
from pathlib import Path
from string import ascii_uppercase
from typing import Any

import jinja2
from markupsafe import Markup

from hushroom.games import Game
from hushroom.games.presentation import Chart, Presentation
from hushroom.results import remarks
from hushroom.text import counted, number

_HERE = Path(__file__).parent
_STATIC = _HERE / "static"
_PLOTLY = Path(str(files("plotly")), "package_data", "plotly.min.js")

Assets = dict[str, Path]
"""Files by the name that they get in a site, in the order in which a page loads them."""

PAGE_ASSETS: Assets = {name: _STATIC / name for name in ("page.css", "page.js")}
TABLE_ASSETS: Assets = PAGE_ASSETS | {
    name: _STATIC / name for name in ("report.css", "scrolling.js")
}
CHART_ASSETS: Assets = TABLE_ASSETS | {
    "plotly.min.js": _PLOTLY,
    "labels.js": _STATIC / "labels.js",
    "drawings.js": _STATIC / "drawings.js",
    "charts.js": _STATIC / "charts.js",
}


def presentation_of(game: Game) -> Presentation:
    return game.presentation() or Presentation()


def viewer_assets(presentation: Presentation, feed: Sequence[str] = ("recorded.js",)) -> Assets:
    """`feed` names the files that supply the viewer with a game."""
    names = "player.css", "keys.js", "stage.js", "player.js", *feed
    player = {name: _STATIC / name for name in names}
    style = {"game.css": presentation.style} if presentation.style else {}
    return PAGE_ASSETS | player | style | {"game.js": presentation.script}


def render(template: str, assets: Assets, **values: Any) -> bytes:
    """Without a `root` to link to, a page holds its assets."""
    page = _environment().get_template(f"{template}.html").render(assets=assets, **values)
    return page.encode(errors="backslashreplace")


def _milliseconds(value: float) -> str:
    return f"{value / 1000:,.3g} s" if value >= 999.5 else f"{value:.3g} ms"


def _breakable(name: str) -> Markup:
    """A name that is too long for its column then wraps between its parts, and not inside one."""
    return Markup("<wbr>").join(re.split(r"(?<=[_./])(?=[^\W\d])", name))


def _letters(number: int) -> str:
    """As a spreadsheet names its columns. A number beside a team would read as part of its name."""
    before, last = divmod(number - 1, len(ascii_uppercase))
    return (_letters(before) if before else "") + ascii_uppercase[last]


def _chart_data(chart: Chart) -> dict[str, Any]:
    return {field.name: getattr(chart, field.name) for field in fields(chart)}


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_HERE / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    environment.globals["remarks"] = remarks
    environment.filters |= {
        "breakable": _breakable,
        "letters": _letters,
        "number": number,
        "score": lambda score: "unscored" if score is None else f"{score:,g}",
        "thousands": "{:,}".format,
        "counted": counted,
        "milliseconds": _milliseconds,
        "percent": "{:.1%}".format,
        "chart_data": _chart_data,
        "contents": lambda path: path.read_text(encoding="utf-8"),
    }
    return environment
