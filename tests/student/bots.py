"""Small bots, each written from the lines in which it differs from a sound one."""

from tests.support import SAMPLES, write

ROOM = """\
import os, random, time
from hushroom_sdk import EscapeBot
{top}
class Bot(EscapeBot):
    def grab(self, turn):
        return {grab}
{last}
"""
CARDS = """\
import os, random, time
from hushroom_sdk import GuessMyHandBot
{top}
class Bot(GuessMyHandBot):
    def expose(self, turn):
        return {expose}
    def guess(self, turn):
        return {guess}
    def end(self, result):
        {end}
{last}
"""
SOUND = {
    "top": "",
    "grab": "self.rng.choice(turn.legal)",
    "expose": "self.rng.choice(turn.hand)",
    "guess": "self.rng.sample(turn.unseen, turn.guess_size)",
    "end": "pass",
    "last": "Bot.run()",
}


def room_bot(folder, name="bot", **lines):
    return write(folder / f"{name}.py", ROOM.format(**SOUND | lines))


def card_bot(folder, name="bot", **lines):
    return write(folder / f"{name}.py", CARDS.format(**SOUND | lines))


def plain_bot(folder, old, new):
    """The sample that uses no SDK, with one change."""
    source = (SAMPLES / "plain_bot.py").read_text()
    assert old in source
    return write(folder / "bot.py", source.replace(old, new))


def json_lines_bot(folder, reply):
    write(folder / "bot.toml", 'run = "python -E bot.py"\ntransport = "stdio"')
    source = f"""
        import json, os, sys

        token = os.environ["HUSHROOM_TOKEN"]
        print(json.dumps(dict(type="hello", protocol=1, token=token)), flush=True)
        for message in map(json.loads, sys.stdin):
            if message["type"] == "act":
                choice = 2 if message["forbidden"] == 1 else 1
                move = json.dumps(dict(type="move", id=message["id"], move=choice))
                {reply}
        """
    write(folder / "bot.py", source)
    return folder


def folder_bot(folder, manifest):
    room_bot(folder)
    write(folder / "bot.toml", f'run = "python bot.py"\n{manifest}')
    return folder
