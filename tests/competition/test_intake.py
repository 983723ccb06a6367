import io
import tarfile
import zipfile

import pytest

from hushroom.errors import InputError
from hushroom.games.registry import find_game
from hushroom.isolation.workspace import open_workspace
from hushroom.submissions import contents
from hushroom.submissions import files as reading
from hushroom.submissions.build import build
from hushroom.submissions.intake import find_submissions, refuse_clashes, team_name
from hushroom.submissions.manifest import read_manifest
from hushroom.submissions.snapshot import snapshot_of, thaw
from hushroom.submissions.unusable import Unusable
from tests.competition.classes import bot_source, zipped
from tests.support import write

BOT = bot_source()
GAME = find_game("escape")


@pytest.fixture(scope="module")
def workspace():
    with open_workspace("auto") as opened:
        yield opened


def from_zip(files, folder, workspace):
    (folder / "team.zip").write_bytes(files if isinstance(files, bytes) else zipped(files))
    return snapshot_of(folder / "team.zip", GAME, workspace)


@pytest.mark.parametrize(
    ("files", "run"),
    [
        ({"a/b/only.py": BOT}, ("python", "only.py")),
        ({"x.py": BOT, "helper.py": "X = 1", "test_x.py": "run()"}, ("python", "x.py")),
        ({"bot.py": BOT, "old.py": BOT}, ("python", "bot.py")),
        ({"dir\\bot.py": BOT}, ("python", "bot.py")),
        ({"random.py": BOT}, ("python", "-P", "random.py")),
        ({"go": "#!/bin/sh\n"}, ("./go",)),
        ({"report.pdf": "", "code/Bot.toml.txt": 'run = "x y"'}, ("x", "y")),
        ({"inner.zip": zipped({"bot.py": BOT})}, ("python", "bot.py")),
    ],
)
def test_what_to_run_is_worked_out(tmp_path, workspace, files, run):
    snapshot = from_zip(files, tmp_path, workspace)
    assert snapshot.manifest.run == run
    assert thaw(snapshot.archive.read_bytes(), GAME, workspace).hash == snapshot.hash


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({}, "empty"),
        ({"../evil.py": BOT}, "leads outside"),
        ({"/etc/evil": ""}, "leads outside"),
        ({"a\\..\\..\\evil": ""}, "leads outside"),
        ({"one.py": BOT, "two.py": BOT}, "unclear which to run: one.py, two.py"),
        ({"a/bot.toml": "", "b/bot.toml": ""}, "several bots"),
        ({"essay.pdf": "%PDF"}, "nothing to run"),
        ({"bot.py": BOT, "x": "", "x/y": ""}, "both as a file and as a folder"),
        ({"bot.py": BOT, "n" * 300: ""}, "too long"),
        ({"bot.toml": 'run = "x"\ngames = ["guess-my-hand"]'}, "plays guess-my-hand, not escape"),
        ({str(number): "" for number in range(contents.MAX_FILES + 1)}, "more than 5,000 files"),
        ({"bot.py": BOT, "bomb": bytes(2**21)}, "larger than 1 MB"),
        ({"bot.toml": 'run = "rustc-of-nowhere x"'}, "needs rustc-of-nowhere"),
        ({"bot.toml": 'run = "x"\nonly.mode = "solo"'}, "`only.mode` in bot.toml is 'solo'"),
        ({"bot.toml": 'run = "./gone"'}, "not among its files"),
        ({"bot.py": BOT, "package.json": "{"}, "package.json is not valid"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unusable_submission_is_explained(tmp_path, workspace, monkeypatch, files, reason):
    monkeypatch.setattr(reading, "MAX_MEGABYTES", 1)
    with pytest.raises(Unusable, match=reason):
        build(from_zip(files, tmp_path, workspace), workspace)
    assert [path.name for path in tmp_path.iterdir()] == ["team.zip"]


def test_a_link_never_brings_in_a_file_from_outside(tmp_path, workspace):
    secret = write(tmp_path / "secret.txt", "the seed")
    write(tmp_path / "team/bot.py", BOT)
    (tmp_path / "team/link").symlink_to(secret)
    (tmp_path / "team/folder").symlink_to(tmp_path)
    with tarfile.open(tmp_path / "team.tar.gz", "w:gz") as bundle:
        bundle.add(tmp_path / "team", "team")
    buffer, link = io.BytesIO(), zipfile.ZipInfo("link")
    link.external_attr = 0o120777 << 16
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("bot.py", BOT)
        archive.writestr(link, str(secret))
    (tmp_path / "team.zip").write_bytes(buffer.getvalue())
    snapshots = [
        snapshot_of(tmp_path / n, GAME, workspace) for n in ("team", "team.tar.gz", "team.zip")
    ]
    assert [sorted(snapshot.files()) for snapshot in snapshots] == [["bot.py", "bot.toml"]] * 3
    assert len({snapshot.hash for snapshot in snapshots}) == 1


def test_a_lone_script_brings_only_what_it_imports_unless_it_must_stand_alone(tmp_path, workspace):
    bot = write(tmp_path / "bot.py", "import helper\nopen('weights.json')\n")
    write(tmp_path / "helper.py", "from tables import big")
    for name in ("tables/big.py", "weights.json", "rival.py"):
        write(tmp_path / name, "")
    used = ["bot.py", "bot.toml", "helper.py", "tables/big.py"]
    assert sorted(snapshot_of(bot, GAME, workspace).files()) == used
    assert sorted(snapshot_of(bot, GAME, workspace, alone=True).files()) == used[:2]


def test_canvas_uploads_are_grouped_by_student_and_the_newest_counts(tmp_path, workspace):
    for name, content in {
        "leeann_111_900_bot.py": "old()",
        "leeann_111_1000_bot-1.py": BOT,
        "leeann_111_1001_helper.py": "X = 1",
        "kimsam_222_901_first.py": BOT,
        "kimsam_late_222_950_second.py": BOT,
        "kimsam_333_902_bot.zip": zipped({"main.py": BOT}),
        "kimsam_333_903_report.pdf": "%PDF",
        "team_7.py": BOT,
    }.items():
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    found = {
        s.team: s.snapshot(GAME, workspace) for s in find_submissions(tmp_path, GAME).submissions
    }
    assert {team: snapshot.manifest.run[1] for team, snapshot in found.items()} == {
        "leeann": "bot.py",
        "kimsam_222": "second.py",
        "kimsam_333": "main.py",
        "team_7": "team_7.py",
    }
    assert found["leeann"].files()["bot.py"] == BOT.encode()
    assert "helper.py" in found["leeann"].files()


def test_two_submissions_with_one_name_are_refused(tmp_path):
    write(tmp_path / "red.py", BOT)
    write(tmp_path / "red/bot.py", BOT)
    with pytest.raises(InputError, match=r"red and red\.py would both be the team 'red'"):
        refuse_clashes(find_submissions(tmp_path, GAME).submissions)


def test_a_team_is_named_by_its_file_or_folder(tmp_path, monkeypatch):
    write(tmp_path / "v1.2/bot.toml", "")
    monkeypatch.chdir(tmp_path / "v1.2")
    names = map(team_name, [".", "bot.toml", "a.b.py", "c.tar.gz", "random"])
    assert list(names) == ["v1.2", "v1.2", "a.b", "c", "random"]


@pytest.mark.parametrize(
    "data",
    [
        b'run = "python bot.py"',
        b'```toml\nrun = "python bot.py"\n```\n',
        b'\xef\xbb\xbfrun = "python bot.py"\r\n',
        'run = "python bot.py"\r\n'.encode("utf-16"),
        '# caf\xe9\rRun = ["python", "bot.py"]\r'.encode("cp1252"),
        "run\u00a0= \u201cpython bot.py\u201d".encode(),
    ],
)
def test_bot_toml_is_read_however_it_was_saved(data):
    assert read_manifest(data).run == ("python", "bot.py")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "has no `run`"),
        ('rnu = "x"', "`rnu` in bot.toml is not a setting. Did you mean `run`?"),
        ("run = python bot.py", 'with text in "quotes"'),
        ('run = "python C:\\Users\\main.py"', "Write / in paths"),
        ("run = 5", "`run` in bot.toml is 5"),
        ('run = "x"\ntransport = "pipe"', "'stdio', 'tcp' or 'socket'"),
        ('run = "python \'bot.py"', "never closed"),
    ],
)
def test_a_mistake_in_bot_toml_is_named(text, message):
    with pytest.raises(Unusable) as raised:
        read_manifest(text.encode())
    assert message in raised.value.reason


def test_a_choice_is_understood_whatever_its_capitals_and_hyphens(tmp_path, workspace):
    text = 'run = "x"\ngames = "Escape"\ntransport = "STDIO"\nonly = { Mode = "Co-ordinated" }'
    manifest = from_zip({"bot.toml": text}, tmp_path, workspace).manifest
    assert (manifest.transport, manifest.only) == ("stdio", {"mode": "coordinated"})
    assert find_game("Guess My Hand").name == "guess-my-hand"


def test_a_pasted_commands_no_break_spaces_part_its_words_but_a_file_name_keeps_its_own():
    manifest = read_manifest(
        'run = "python my\u00a0bot.py"\nbuild = "make\u00a0-s\u00a0all"'.encode()
    )
    assert manifest.run == ("python", "my\u00a0bot.py")
    assert manifest.build == ("make", "-s", "all")
