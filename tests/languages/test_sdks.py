"""Every SDK against the golden vectors, through a witness that prints what it is told."""

import shlex
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest
import zmq

from hushroom.commands.new import write_starter
from tests.languages.toolchains import require_language
from tests.languages.wire import TOKEN, VECTORS, bridged, wire_to
from tests.support import lacking, require

WITNESSES = Path(__file__).parent / "witnesses"
LANGUAGES = ["javascript", "c", "java", "shell"]
UNKNOWN = {"type": "later", "id": 9, "inner": {"type": "act", "text": "a'b\"\n$(c) }", "x": [1e-9]}}


def run(command, folder):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return tmp_path_factory.mktemp("witnesses")


@pytest.fixture(scope="module")
def witness(root):
    def built(language, game, suffix=None):
        language, _, transport = language.partition(" by ")
        require_language(language)
        folder = root / f"{language}-{game}{suffix or ''}"
        if not folder.exists():
            main_file = write_starter(folder, game, language)
            shutil.copy(WITNESSES / game / main_file.name, main_file)
            main_file.rename(main_file.with_suffix(suffix or main_file.suffix))
            if language == "javascript" and not (root / "node_modules").exists():
                shutil.copy(folder / "package.json", root)
                run(["npm", "install", "--prefer-offline", "--no-audit", "typescript@5"], root)
            if build := settings(folder).get("build"):
                assert "warning" not in run(words(build), folder).stderr
        command = words(settings(folder)["run"])
        transport = transport or settings(folder).get("transport")
        return bridged(transport, command) if transport else command, folder

    return built


def words(command):
    return command if isinstance(command, list) else shlex.split(command)


def settings(folder):
    return tomllib.loads((folder / "bot.toml").read_text())


def printed(wire):
    return [line.strip() for line in wire.log().splitlines()]


def frame(name):
    return bytes.fromhex(VECTORS[name]["hex"])


@pytest.mark.parametrize("language", [*LANGUAGES, "java by stdio"])
def test_escape_vectors(witness, language):
    with wire_to(*witness(language, "escape")) as wire:
        hello = wire.receive()
        assert hello | {"name": "Stubborn"} == VECTORS["hello"]["message"]
        wire.send("escape-start", UNKNOWN, "escape-first-act")
        assert wire.receive_frame() == frame("escape-move")
        wire.send("escape-act")
        if language in ("javascript", "c"):
            assert wire.receive_frame() == frame("give-up")
        else:
            reply = wire.receive()
            assert (reply["id"], reply["move"]) == (2, None)
            reason = {"java": 'no idea "\\\né (MyBot.java, line', "shell": "did not set $move"}
            assert reason[language.split()[0]] in reply["error"]
        wire.send("fault", "escape-end", "escape-start", "escape-big-room")
        assert wire.receive() == {"type": "move", "id": 70000, "move": 2}
        wire.send("escape-abandoned", "refusal", "unknown-key")
        assert wire.status() == 0
    assert [line for line in printed(wire) if line.startswith(("start ", "grab ", "end "))] == [
        "start 4000000000 3 coordinated 10000",
        "grab 1 0 0 3000 :",
        "grab 2 2 2 1000 : 3",
        "end escaped 2",
        "start 4000000000 3 coordinated 10000",
        "grab 300 1000 1000 0 : 2 127 128 255 256 999",
        "end abandoned none",
    ]
    assert f"hushroom: illegal: {VECTORS['fault']['message']['message']}" in printed(wire)


@pytest.mark.parametrize(
    ("language", "suffix"), [*((language, None) for language in LANGUAGES), ("c", ".cpp")]
)
def test_card_vectors_twice_in_one_process(witness, language, suffix):
    if suffix:
        require("c++")
    with wire_to(*witness(language, "guess-my-hand", suffix)) as wire:
        assert wire.receive()["token"] == TOKEN
        for _ in range(2):
            wire.send("cards-start", "cards-expose")
            assert wire.receive_frame() == frame("cards-expose-move")
            wire.send(VECTORS["cards-guess"]["message"] | {"later": UNKNOWN})
            assert wire.receive_frame() == frame("cards-guess-move")
            wire.send("cards-next-expose")
            assert wire.receive()["id"] == 3
            wire.send("cards-end")
        wire.send("bye")
        assert wire.status() == 0
    assert printed(wire) == 2 * [
        "expose 1 E W : 2C 9C KC 3D 7D TD 4H 5H TH AH 6S JS QS",
        "guess 36 : AC",
        "expose 2 E W : 2C 9C KC 3D 7D TD 4H 5H AH 6S JS QS",
        "scored 3C 5",
    ]


@pytest.mark.parametrize("language", ["javascript", "c", "shell"])
@pytest.mark.parametrize("transport", ["direct", "tcp"])
def test_a_remote_seat_uses_its_curve_keys(witness, language, transport):
    if not zmq.has("curve"):
        lacking("needs a pyzmq with CURVE")
    command, folder = witness(language, "escape")
    command = bridged("tcp", command) if transport == "tcp" else command
    with wire_to(command, folder, curve=True) as wire:
        assert wire.receive()["token"] == TOKEN
        wire.send("escape-start", "escape-first-act")
        assert wire.receive_frame() == frame("escape-move")


@pytest.mark.parametrize("language", ["javascript", "c", "java"])
def test_the_wrong_game_is_named(witness, language):
    with wire_to(*witness(language, "escape")) as wire:
        wire.receive()
        wire.send("cards-start")
        assert wire.status() == 1
    assert "plays only escape" in wire.log()


@pytest.mark.parametrize("language", LANGUAGES)
def test_running_a_bot_by_hand_says_what_to_do(witness, language):
    _, folder = witness(language, "escape")
    command = words(settings(folder)["run"])
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 1
    assert "hushroom check" in done.stderr


def test_java_sends_back_whatever_it_is_sent_on_its_socket(tmp_path):
    require_language("java")
    write_starter(tmp_path / "bot", "escape", "java").write_text("""
        public class MyBot extends hushroom.Bot {
            protected String game() { return "escape"; }
            protected Object act(java.util.Map<String, Object> request) {
                return new Object[] {request.get("echo"), new int[] {1, 300}, 'c', 0.5f};
            }
            public static void main(String[] arguments) { run(MyBot::new); }
        }""")
    manifest = settings(tmp_path / "bot")
    run(manifest["build"], tmp_path / "bot")
    numbers = [sign * 2**bits + step for sign in (1, -1) for bits in range(63) for step in (-1, 0)]
    values = [None, True, False, 1.0, -1e300, numbers]
    for size in (0, 15, 16, 31, 32, 255, 256, 65535, 65536):
        values += ["x" * size, "é" * size, [7] * size, {str(key): [key] for key in range(size)}]
    with wire_to(bridged("socket", manifest["run"]), tmp_path / "bot") as wire:
        wire.receive()
        wire.send("escape-start")
        for value in values:
            wire.send({"type": "act", "id": 1, "echo": value})
            assert repr(wire.receive()["move"]) == repr([value, [1, 300], "c", 0.5])


def test_the_type_declarations_accept_good_bots_and_refuse_a_bad_one(witness, root):
    bots = [witness("javascript", game)[1] / "bot.js" for game in ("escape", "guess-my-hand")]
    bots += [write_starter(root / game, game, "javascript") for game in ("escape", "guess-my-hand")]
    bad = bots[-1].with_name("bad.js")
    bad.write_text(bots[-1].read_text().replace("turn.guessSize", "turn.guess_size"))
    options = shlex.split("--noEmit --strict --checkJs --module nodenext --target es2022")
    command = [root / "node_modules/.bin/tsc", *options, "--skipDefaultLibCheck", *bots, bad]
    [error] = subprocess.run(command, cwd=root, capture_output=True, text=True).stdout.splitlines()
    assert "bad.js" in error and "guess_size" in error
