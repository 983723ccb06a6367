"""`hushroom.isolate`, from the script of a simulator. Each script is a real host."""

import json

import psutil
import pytest

from tests.simulators.market import host, make
from tests.support import is_alive, require_sandbox, wait_until, write

TOOL = """
    LEVEL = 3
    def spy(self):
        import players.team2
    def run(self, code, *given):
        return eval(code, globals() | {"self": self, "given": given})
    def change(self, code, *given):
        exec(code, globals() | {"self": self, "given": given})
"""
PRELUDE = """
    import gc, os, signal, sys, time, psutil
    from market.goods import *
    def tool(**options):
        return hushroom.isolate("players/tool/player.py:Planted", **options)(7)
    def error_of(call, *arguments, kind=hushroom.PlayerError):
        try:
            call(*arguments)
        except kind as error:
            return error
        raise AssertionError(f"no error from {arguments}")
"""


@pytest.fixture
def folder(tmp_path):
    return make(tmp_path, tool=TOOL)


def test_an_unchanged_engine_scores_the_same_and_never_imports_a_team(folder):
    play = "from market.engine import run; print(run())"
    together = host(folder, play).stdout
    write(folder / "players/team2/__init__.py", "import sys; assert 'main' not in sys.argv[0]")
    assert host(folder, f"hushroom.isolate('players')\n{play}").stdout == together
    assert json.loads(together)[0] > json.loads(together)[1] > 0


def test_values_keep_their_types_and_objects_their_identity(folder):
    script = """
    import collections, dataclasses, fractions, logging, pathlib, pickle, random, uuid
    import numpy as np, shapely
    from players.player import Player

    @dataclasses.dataclass
    class Local:
        size: int

    hushroom.carry(slice, lambda s: (s.start, s.stop), lambda parts: slice(*parts))
    player = tool()
    assert player.run("slice(3, 4)") == slice(3, 4)
    square = shapely.box(0, 0, 3, 3) - shapely.box(1, 1, 2, 2)
    values = [
        *(None, True, -(2**70), -0.0, "\\ud800", b"x", 1j, range(3), (1, [2, {3}]), frozenset("a")),
        *({(1, 2): Colour.RED}, Price(3), Spot(1, 2.0), Stall([Price(1)]), Basket([1]), Local(2)),
        *(uuid.uuid4(), fractions.Fraction(1, 3), pathlib.Path("a"), slice(1, 2)),
        *(collections.Counter("aab"), collections.defaultdict(list, a=[1])),
        collections.deque([1], 3),
        *(np.float32(0.1), np.int64(3), np.bool_(1), np.str_("a"), np.eye(2, dtype="i2")),
        *(np.array([Price(1), None]), np.zeros((0, 2)), np.arange(50_000.0)),
        *(shapely.Point(1, 2), shapely.Point(1, 2, 3), square, shapely.Polygon()),
        *(shapely.MultiPolygon([square]), square.boundary, square.exterior),
    ]
    for value in values:
        copy = player.run("__import__('copy').deepcopy(given[0])", value)
        assert (type(copy), repr(copy)) == (type(value), repr(value)), (copy, value)
        assert player.run("repr(given[0])", value) == repr(value)
        if type(value) not in (int, float, str, bytes):
            assert player.run("given[0]", value) is value, value

    lot, ring = Lot(5), []
    ring.append((ring, lot))
    player.change("self.kept = given[0]; given[0].worth = 99", lot)
    assert player.kept is lot and lot.worth == 5
    assert player.run("given[0][0][1] is self.kept and given[0][0][0] is given[0]", ring)
    deck = [3, 1, 2]
    assert player.run("given[0].sort() or given[0]", deck) == [1, 2, 3] != deck
    for _ in range(400):
        assert player.run("given[0].worth", Lot(1)) == 1
    assert player.kept is lot and len(player.__remote__.caller.values.objects) < 300

    assert (player.id, player.name, player.greet()) == (7, "trader 7", "I am trader 7")
    player.id = 8
    assert player.name == "trader 8" and not hasattr(player, "absent")
    assert isinstance(player, Player) and player.__class__.__name__ == "Planted"
    assert player.run("self") is player and pickle.loads(pickle.dumps(type(player))).LEVEL == 3

    generator, twin = np.random.default_rng(1), np.random.default_rng(1)
    assert [player.run("given[0].random()", generator) for _ in "ab"] == [*twin.random(2)]
    player.run("given[0].warning('all is well')", logging.getLogger("engine"))
    """
    assert host(folder, PRELUDE + script).stderr.endswith("[tool] all is well\n")


def test_changes_come_back_only_when_asked_for_and_functions_are_isolated_too(folder):
    write(folder / "players/plain3.py", "seen = []\ndef note(x): seen.append(x); return len(seen)")
    script = """
    lot, player = Lot(1), tool(changes="change")
    stall, price = Stall([lot]), Price(1)
    lots = stall.lots
    player.run("given[0].lots.clear()", stall)
    assert stall.lots == [lot]
    code = "given[0].lots.append(given[1]); given[0].lots[0].worth = 2"
    player.change(code + "; object.__setattr__(given[1], 'coins', 9)", stall, price)
    assert stall.lots is lots and lots == [lot, Price(1)] and lot.worth == 2
    error = error_of(player.change, "given[0].worth = 3; given[0].value = 1", lot)
    assert "`value` has been replaced" in str(error) and lot.value() == 2

    north, south = (hushroom.isolate("players/plain3.py") for _ in "ns")
    assert [north.note(1), north.note(2), south.note(3), north.seen] == [1, 2, 1, [1, 2]]
    """
    host(folder, PRELUDE + script)


def test_what_cannot_be_carried_is_named(folder):
    script = """
    player, chain = tool(), Lot(None)
    for _ in range(1000):
        chain = Lot(chain)
    for value, words in [
        (Stall([print]), "code.lots[0] is a callback"),
        (chain, "code.worth.worth.worth.worth.worth... is nested more than 100 deep"),
        ([[[]] for _ in range(60_000)], "reaches more than 100,000 objects"),
        (Lot(tool()), "code.worth is another player"),
        (sys.stdout, "code is a _io.TextIOWrapper"),
    ]:
        text = str(error_of(player.run, value, kind=hushroom.InputError))
        assert words in text and "hushroom.carry" in text, text
    assert "its result[0] is a function" in str(error_of(player.run, "[lambda: 1]"))
    assert "not a type of the simulator's" in str(error_of(player.run, "Planted(1)"))
    assert player.run("1 + 1") == 2
    assert "no Python file" in str(error_of(hushroom.isolate, "no.py", kind=hushroom.InputError))
    """
    assert "is a callback" in host(folder, PRELUDE + script).stderr


def test_planted_teams_harm_nobody_and_gain_nothing(folder):
    require_sandbox()
    write(folder / "answers.txt", "42")
    write(folder / "data/tool/own.txt", "mine")
    write(folder / "data/team1/theirs.py", "")
    write(folder / "players/broken4.py", "def oops(:")
    script = """
    import random
    limits = dict(move_time=0.1, setup_time=0, max_timeouts=2, memory_mb=100, sandbox="required")
    honest = tool(**limits)
    for code, kind, words in [
        ("1 / 0", "exception", "ZeroDivisionError"),
        ("while True: pass", "timeout", "within 0.1 s"),
        ("sys.exit(3)", "crash", "status 3"),
        ("x = b'x' * 150_000_000; __import__('time').sleep(9)", "limit", "100 MB"),
    ]:
        player = tool(**limits | ({"move_time": 9} if kind == "limit" else {}))
        error = error_of(player.change, code)
        assert (error.team, error.kind) == ("tool", kind) and words in str(error), error
        assert (player.id, player.name) == (7, "trader 7")
        assert kind != "exception" or 'player.py", line' in error.traceback
    assert "SyntaxError" in error_of(hushroom.isolate("players/broken4.py:Broken")).traceback

    assert "No module" in str(error_of(honest.run, "self.spy()"))
    partner = tool(**limits)
    partner.change("random.random = lambda: 1; sys.modules[__name__].POOL = 1; open('n', 'w')")
    assert honest.run("random.random() < 1 and 'POOL' not in globals()") and random.random() < 1
    seen = honest.run("sorted(f'{d}/{n}'[2:] for d, _, names in os.walk('.') for n in names)")
    assert [name for name in seen if not name.startswith("market/")] == [
        "data/tool/own.txt", "main.py", "players/player.py", "players/tool/player.py"
    ], seen
    assert honest.run("__import__('market.engine').engine.run.__name__") == "run"
    assert not honest.run(f"os.path.exists({os.path.abspath('players/team1')!r})")
    """
    host(folder, PRELUDE + script)


def test_an_alarm_or_ctrl_c_leaves_no_seat_behind(folder):
    script = """
    import subprocess
    def seats():
        return len(psutil.Process().children(recursive=True))
    def settles_at(count):
        return any(seats() == count or time.sleep(0.02) for _ in range(500))
    def ring(*_):
        raise TimeoutError
    own_child = subprocess.Popen(["sh", "-c", "exit 5"])
    signal.signal(signal.SIGALRM, ring)
    handlers = [signal.getsignal(each) for each in signal.valid_signals()]
    other = tool(move_time=100)
    before, looping = seats(), tool(move_time=100)
    assert seats() > before
    signal.setitimer(signal.ITIMER_REAL, 0.1)
    error_of(looping.change, "while True: pass", kind=TimeoutError)
    assert other.run("2") == 2 and settles_at(before) and looping.id == 7
    assert "interrupted" in str(error_of(looping.greet))
    tool(move_time=100).greet()
    assert settles_at(before)
    assert handlers == [signal.getsignal(each) for each in signal.valid_signals()]
    assert own_child.wait() == 5
    print([each.pid for each in psutil.Process().children(recursive=True)], flush=True)
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, 0.1)
    other.change("while True: pass")
    """
    pids = json.loads(host(folder, PRELUDE + script, status=-2).stdout)
    assert len(pids) >= 3
    wait_until(lambda: not any(is_alive(p) for p in psutil.process_iter() if p.pid in pids), 10)


def test_teams_may_lie_loose_and_a_pool_of_processes_may_play_them(tmp_path):
    write(tmp_path / "cards.py", "class Card: pass")
    write(tmp_path / "bob.py", "")
    alice = "import cards, os\nclass Alice:\n def look(self): return cards.Card(), os.listdir()"
    write(tmp_path / "alice.py", alice)
    script = """
    import multiprocessing, cards
    def look(cls):
        card, files = cls().look()
        return type(card) is cards.Card, sorted(name for name in files if name.endswith(".py"))
    hushroom.isolate("alice.py")
    from alice import Alice
    here = look(Alice)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply(look, [Alice]) == here == (True, ["alice.py", "cards.py", "main.py"])
    assert look(Alice) == here
    """
    host(tmp_path, script)
