"""How long a report on very many games takes to build and to open, and how big it is.

    python -m tests.report.scale_trial FILE... [--games 100000] [--teams 40]

Each FILE is a small finished competition, such as the demo's, whose games are copied.
"""

import argparse
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.report.planted import plant

_MOST_BUILD_SECONDS, _MOST_MEGABYTES, _MOST_OPEN_SECONDS = 30, 20, 2
_DRAWN = """() => !document.querySelector('[aria-busy=true], .drawing:empty')
    && new Promise(done => requestAnimationFrame(() => setTimeout(done, 0, true)))"""


def build(file: Path, out: Path) -> tuple[float, float]:
    """Seconds on the wall and of processor time, for the whole command."""
    command = [sys.executable, "-m", "hushroom", "report", str(file), "--out", str(out)]
    began, used = time.perf_counter(), _children_seconds()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - began, _children_seconds() - used


def seconds_to_open(site: Path) -> dict[str, tuple[float, float]]:
    """On the wall and of the tab's processor time, until the biggest page of each kind is drawn."""
    biggest = {
        kind: max((site / kind).iterdir(), key=lambda file: file.stat().st_size)
        for kind in ("teams", "games")
    }
    seconds = {}
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for kind, file in {"index": site / "index.html", **biggest}.items():
            page = browser.new_page()
            tab = page.context.new_cdp_session(page)
            tab.send("Performance.enable")
            began = time.perf_counter()
            page.goto(file.as_uri())
            page.wait_for_function(_DRAWN)
            wall, metrics = time.perf_counter() - began, tab.send("Performance.getMetrics")
            used = next(each for each in metrics["metrics"] if each["name"] == "ProcessTime")
            seconds[kind] = wall, used["value"]
            page.close()
    return seconds


def measure(source: Path, games: int, teams: int) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        file, site = Path(folder, "planted.hushroom"), Path(folder, "site")
        plant(source, file, games, teams)
        wall, processor = build(file, site)
        megabytes = sum(each.stat().st_size for each in site.rglob("*") if each.is_file()) / 1e6
        replays, opening = len([*site.glob("games/*")]), seconds_to_open(site)
    print(f"{source.name}, {games:,} games among {teams} teams (load {os.getloadavg()[0]:.1f})")
    print(f"  built in {wall:.1f} s ({processor:.1f} s of processor time)")
    print(f"  {megabytes:.1f} MB, with {replays} replays")
    for kind, (waited, used) in opening.items():
        print(f"  {kind} opened in {waited:.2f} s ({used:.2f} s of processor time)")
    return (
        wall < _MOST_BUILD_SECONDS
        and megabytes < _MOST_MEGABYTES
        and max(waited for waited, _ in opening.values()) < _MOST_OPEN_SECONDS
    )


def _children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure a report on very many games.")
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE")
    parser.add_argument("--games", type=int, default=100_000)
    parser.add_argument("--teams", type=int, default=40)
    arguments = parser.parse_args()
    within = [measure(file, arguments.games, arguments.teams) for file in arguments.files]
    if not all(within):
        sys.exit("A report passed one of its limits.")


if __name__ == "__main__":
    main()
