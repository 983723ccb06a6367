import argparse
import tempfile
from pathlib import Path

from scripts.questions import escape, guess_my_hand

PICTURES = Path(__file__).resolve().parents[2] / "docs" / "pictures"

parser = argparse.ArgumentParser(
    prog="python -m scripts.questions",
    description="Print the figures and draw the plots for docs/questions.md.",
)
parser.add_argument("--quick", action="store_true", help="play only a few games, in small rooms")
parser.add_argument(
    "--out", type=Path, help="for the plots: docs/pictures, or with --quick a temporary folder"
)
arguments = parser.parse_args()
out = arguments.out or (Path(tempfile.mkdtemp()) if arguments.quick else PICTURES)
out.mkdir(parents=True, exist_ok=True)
escape.answer(out, arguments.quick)
guess_my_hand.answer(out, arguments.quick)
print(f"The plots are in {out}")
