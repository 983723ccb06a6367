"""Two small real competitions, among teams whose names and words are full of markup."""

import base64
import gzip
import json
import re

from hushroom.report.names import Names
from hushroom.report.site import Site
from hushroom.results.reader import open_results
from tests.support import SAMPLES, hushroom, write

SEED = "a-seed-that-no-page-may-show"
MARKUP = "</script><img src=x onerror=\"document.title='hit'\"><!--"
RUDE = f"Quill & 'co' {MARKUP}"
TIDY = "__proto__"
QUITTER = "Zebedee"
BROKEN = "Yolanda"
LABEL = "The <b>Xylophones</b>"
LOG_MARK = "private-log-line"

_BOT = """
import sys
from plain import PlainBot

class Bot(PlainBot):
    def answer(self, request, move):
        {misbehave}
        super().answer(request, move)

print({mark!r})
bot = Bot()
bot.hello()
bot.play()
"""
_MISBEHAVIOUR = {
    "tidy-source": "pass",
    "rude-source": (
        f"error = {MARKUP + ' by Wilhelmina'!r}\n        "
        "if request['turn'] == 1: return self.send(type='move', id=request['id'], move=None, "
        "error=error)\n        "
        "move = [] if request['turn'] == 2 and request['ask'] == 'guess' else move"
    ),
    "quitter-source": "if request['turn'] == 2: sys.exit(3)",
}


def compete(folder, game, settings):
    """Each bot prints every message that it gets, which the results file keeps as its log."""
    for source, misbehave in _MISBEHAVIOUR.items():
        write(folder / source / "bot.py", _BOT.format(misbehave=misbehave, mark=LOG_MARK))
        write(folder / source / "plain.py", (SAMPLES / "plain_bot.py").read_text())
        write(folder / source / "bot.toml", f'run = "python -u bot.py"\nname = "{LABEL}"')
    write(folder / "broken-source.py", f"raise SystemExit({LOG_MARK!r})")
    sources = [*_MISBEHAVIOUR, "broken-source.py"]
    teams = zip((TIDY, RUDE, QUITTER, BROKEN), sources, strict=True)
    lines = "\n".join(f"{json.dumps(team)} = {json.dumps(source)}" for team, source in teams)
    toml = write(folder / "class.toml", f'game = "{game}"\n{settings}\n[teams]\n{lines}')
    hushroom("compete", toml, "--seed", SEED, "--sandbox", "off", "--move-time", 20)
    return folder / "class.hushroom"


def site_of(file, **options):
    with open_results(file) as results:
        return Site(results, Names(results, aliased=False), **options)


def find_game(file, *teams):
    """The longest game between exactly these teams, in this order if they played in both."""
    with open_results(file) as results:
        games = [results.stored_game(number) for number in results.game_ids()]
    games = [game for game in games if {*game.lineup.teams} == {*teams}]
    return max(games, key=lambda game: (game.lineup.teams == teams, game.record.decisions))


def heard(file, game, seat):
    """What the bot in this seat says that it received, from its log."""
    with open_results(file) as results:
        logs = list(results.logs(game.lineup.team_at(seat)))
    own = [log for log in logs if (log.batch, log.seat) == (game.batch.id, seat)]
    log = [log for log in own if log.deal <= game.record.deal][-1]
    messages = [json.loads(line) for line in log.text.splitlines() if line.startswith("{")]
    starts = [index for index, message in enumerate(messages) if message["type"] == "start"]
    nth = game.record.deal - log.deal
    return messages[starts[nth] : [*starts, None][nth + 1]]


def everything_in(site):
    """Each file's name and text, with the packed parts of replays unpacked."""
    for file in site.rglob("*"):
        if file.is_file():
            text = file.read_text()
            packed = re.findall(r'"(H4sI[^"]+)"', text)
            unpacked = (gzip.decompress(base64.b64decode(each)).decode() for each in packed)
            yield "\n".join([str(file.relative_to(site)), text, *unpacked])


def install_toy_game(folder):
    """Returns the variables with which a command finds it."""
    write(folder / "toy-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: toy\nVersion: 1\n")
    entry = "[hushroom.games]\nnearest = toy_game:Nearest\n"
    write(folder / "toy-1.dist-info/entry_points.txt", entry)
    write(folder / "toy_game.py", (SAMPLES / "toy_game.py").read_text())
    return {"PYTHONPATH": str(folder)}
