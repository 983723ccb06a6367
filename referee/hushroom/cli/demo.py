"""hushroom demo"""

from pathlib import Path
from typing import Annotated

import typer

from hushroom.cli.options import AsJson, with_flags
from hushroom.commands.demo import run_demo
from hushroom.commands.result import show
from hushroom.commands.settings import Flags, RunOptions
from hushroom.commands.terminal import print_json, say
from hushroom.report.site import FRONT_PAGE

_FOLDER = Path("hushroom-demo")


@with_flags(RunOptions, lambda _: ())
def demo(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write.")] = _FOLDER,
    games: Annotated[int | None, typer.Option(metavar="N", help="Games for each lineup.")] = None,
    as_json: AsJson = False,
    *,
    flags: Flags,
) -> None:
    front, flags = out / FRONT_PAGE, {**flags, "games": games}
    if as_json:
        summaries = [standings.to_dict() for standings in run_demo(out, flags)]
        print_json({"competitions": summaries, "report": str(front)})
    else:
        for standings in run_demo(out, flags):
            show(standings, as_json=False)
            say("")
    say(f"The results are in {out}. Open the report in a browser:", stderr=as_json)
    say(front.resolve().as_uri(), "bold", stderr=as_json)
