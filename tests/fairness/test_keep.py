"""`play --keep` saves what each seat wrote, and takes none of it on trust."""

import os
import stat

import pytest

from tests.support import STARTS, hushroom, require_sandbox, write

BOT = """
    import os, pathlib, tempfile
    from hushroom_sdk import EscapeBot

    tmp = pathlib.Path(tempfile.gettempdir())

    class Writer(EscapeBot):
        def grab(self, turn):
            {grab}
            return self.rng.choice(turn.legal)

        def end(self, result):
            {end}

    Writer.run()
"""
HONEST = (
    "open('changed.txt', 'a').write('+'); os.makedirs(tmp / 'a/b', exist_ok=True); "
    "(tmp / 'a/b/seed').write_text(str(self.seed)); open('empty', 'w')"
)
ODD = (
    "os.symlink({private!r}, 'folder'); os.symlink({private!r} + '/secret', tmp / 'file'); "
    "os.mkfifo('pipe'); os.makedirs('d/' * 40); open('sparse', 'w').truncate(2**40); "
    "open('big', 'w').write('x' * 400_000); os.link('big', 'big0'); "
    "os.chmod('big', 0o4777); open('holes', 'w').truncate(400_000); os._exit(3)"
)
DROPPED = "were dropped. To save them, add --keep DIR"


@pytest.fixture(params=[*STARTS, "no sandbox"])
def play(request, tmp_path):
    if request.param in STARTS:
        require_sandbox()

    def run(*flags, grab="pass", end="pass"):
        write(tmp_path / "mine/bot.py", BOT.format(grab=grab, end=end))
        write(tmp_path / "mine/changed.txt", "old")
        write(tmp_path / "mine/data/unchanged.txt", "old")
        sandbox = "--sandbox", "required" if request.param in STARTS else "off"
        command = "play", "escape", "mine", *sandbox, "--seed", 1, *flags
        return hushroom(*command, cwd=tmp_path, env=STARTS.get(request.param)).stderr

    return run


def files_in(folder):
    return {str(p.relative_to(folder)): p for p in folder.rglob("*") if not p.is_dir()}


def test_each_seat_keeps_just_its_new_and_changed_files(play, tmp_path):
    said = play("--players", 2, "--games", 3, "--keep", "kept", end=HONEST)
    kept = {name: path.read_text() for name, path in files_in(tmp_path / "kept").items()}
    seeds = {kept.pop(f"deal-1-seat-{seat}/tmp/a/b/seed") for seat in (0, 1)}
    own = {"changed.txt": "old+++", "empty": ""}
    assert kept == {f"deal-1-seat-{s}/bot/{name}": own[name] for s in (0, 1) for name in own}
    assert len(seeds) == 2 and "Kept 6 files in kept.\n" in said and DROPPED not in said
    assert (tmp_path / "mine/changed.txt").read_text() == "old"


def test_of_a_crashed_seats_odd_files_only_plain_ones_are_kept_up_to_the_limit(play, tmp_path):
    secret = write(tmp_path / "private/secret", "the user's")
    odd = ODD.format(private=str(secret.parent))
    said = play("--players", 1, "--scratch-mb", 1, "--keep", "kept", grab=odd)
    kept = files_in(tmp_path / "kept/deal-1-seat-0")
    assert sorted(kept) == ["bot/big", "bot/big0"]
    assert not kept["bot/big"].lstat().st_mode & (stat.S_ISUID | 0o111)
    assert "3 (not a plain file), 2 (past --scratch-mb), 1 (too deep" in said


@pytest.mark.slow
def test_without_it_play_says_once_that_files_were_dropped_if_any_were(play):
    assert play("--players", 3, "--games", 101, end="open(tmp / 'x', 'w')").count(DROPPED) == 1
    assert DROPPED not in play("--players", 1)


@pytest.mark.parametrize(
    ("flags", "advice"),
    [
        (["--keep", "."], "new or empty folder"),
        (["--keep", "notes"], "Name another"),
        (["--keep", "kept", "--in-process"], "Leave out --keep"),
    ],
)
def test_nothing_of_the_users_is_written_over(tmp_path, flags, advice):
    write(tmp_path / "notes", "mine")
    command = "play", "escape", "random", "--players", 1, *flags
    assert advice in hushroom(*command, cwd=tmp_path, status=2).stderr
    assert os.listdir(tmp_path) == ["notes"] and (tmp_path / "notes").read_text() == "mine"
