"""Until its game ends, a person's page is sent that seat's messages and nothing else."""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from hushroom.games.registry import find_game
from hushroom.report.viewer import live_page
from hushroom.results.reader import open_results
from tests.live.watching import Socket, fetch, watching
from tests.samples.plain_bot import PlainBot
from tests.support import SAMPLES, write

SEED, PRINTED, BLURTED = "a-seed-for-no-page", "printed-by-a-bot", "blurted-in-a-fault"
FORM = {"type", "waiting", "bots", "sides", "anySides", "settings"}
BLABBER = f"""
from plain import PlainBot

class Blabber(PlainBot):
    def answer(self, request, move):
        print({PRINTED!r})
        if request["turn"] == 1:
            return self.send(type="move", id=request["id"], move=None, error={BLURTED!r})
        super().answer(request, move)

bot = Blabber()
bot.hello()
bot.play()
"""


def play_seat(link):
    """It also slips, reloads its page and oversteps. Returns its sockets and its legal moves."""
    sockets, moves, mind = [Socket(link)], [], PlainBot.__new__(PlainBot)
    while (message := sockets[0].next("message")["message"])["type"] != "end":
        if message["type"] == "start":
            mind.start, mind.rng, mind.hand = message, random.Random(1), message.get("hand")
            continue
        order = {"game": 1, "id": message["id"]}
        if message["id"] == 2:
            sockets.append(Socket(link))
            sockets[-1].next("message")
            sockets[0].send("play", game=1, position=99)
            sockets[0].send("move", game=1, id=1, move="late")
            for slip in (0, "XX", None, [[]], 10**30):
                sockets[0].send("move", **order, move=slip)
                sockets[0].next("refused")
        moves.append(mind.choose(message))
        sockets[0].send("move", **order, move=moves[-1])
    for socket in sockets:
        socket.ending()
    return sockets, moves


@pytest.mark.parametrize(
    ("game", "arguments", "seats"),
    [
        ("guess-my-hand", ["human", "blabber.py"], [0, 2]),
        ("escape", ["blabber.py", "human+blabber.py", "--players", 6, "--max-turns", 4], [1]),
    ],
)
def test_a_persons_page_gets_only_its_seats_messages(tmp_path, game, arguments, seats):
    write(tmp_path / "plain.py", (SAMPLES / "plain_bot.py").read_text())
    write(tmp_path / "blabber.py", BLABBER)
    flags = ["--seed", SEED, "--out", "kept.hushroom", "--move-time", 60]
    with watching(game, *arguments, *flags, cwd=tmp_path) as command, ThreadPoolExecutor() as pool:
        assert len(set(command.links)) == len(seats) and command.links[0] == command.address
        assert {fetch(link)[1] for link in command.links} == {live_page(find_game(game))}
        played = [*pool.map(play_seat, command.links)]
        assert SEED in command.stop()
    with open_results(tmp_path / "kept.hushroom") as results:
        stored = results.stored_game(1)
        transcripts = [results.recording(stored).transcript(seat) for seat in seats]
    assert stored.record.faults and not {fault.seat for fault in stored.record.faults} & {*seats}

    for seat, link, (sockets, moves), sent in zip(
        seats, command.links, played, transcripts, strict=True
    ):
        assert [each.move for each in sent if each.message["type"] == "act"] == moves
        allowed = []
        for message, _, move in sent:
            allowed.append({"type": "message", "message": message})
            allowed += [{"type": "moved", "move": move}] * (message["type"] == "act")
        for socket in sockets:
            updates = socket.updates[: socket.updates.index(allowed[-1]) + 1]
            if link == command.address:
                assert updates.pop(0).keys() == FORM
            assert updates.pop(0) == {
                "type": "game",
                "number": 1,
                "deal": 1,
                "more": False,
                "person": seat,
                "teams": [*stored.lineup.teams],
                "sides": [*stored.lineup.sides],
                "seatNames": [*map(find_game(game).seat_name, range(len(stored.lineup.sides)))],
            }
            assert [update for update in updates if update["type"] != "refused"] == allowed

            before, _, after = socket.text.partition('"type":"end"')
            assert PRINTED in after and BLURTED in after
            assert PRINTED not in before and BLURTED not in before
            secrets = [SEED, *(other.split("/")[-2] for other in command.links)]
            assert [secret for secret in secrets if secret in socket.text] == []
