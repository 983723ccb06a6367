import sqlite3
from contextlib import closing

import pytest

from hushroom.errors import InputError
from hushroom.games.registry import find_game
from hushroom.isolation.workspace import open_workspace
from hushroom.results.reader import open_results
from hushroom.submissions.earlier import EarlierTeams
from hushroom.submissions.files import write_files
from hushroom.submissions.intake import find_submissions
from hushroom.submissions.submission import Member
from hushroom.submissions.unusable import Unusable
from tests.competition.classes import bot_source, stored_games, zipped
from tests.support import hushroom

BOT = bot_source().encode()
GAME = find_game("escape")
ZIP = zipped({"bot.py": BOT})


@pytest.fixture(scope="module")
def workspace():
    with open_workspace("off") as opened:
        yield opened


@pytest.fixture
def teams(tmp_path, workspace):
    """Each team's members' IDs, and its files or else None."""

    def files_of(submission):
        try:
            return " ".join(
                sorted(submission.snapshot(GAME, workspace).files().keys() - {"bot.toml"})
            )
        except Unusable:
            return None

    def read(files):
        write_files(files, tmp_path)
        found = find_submissions(tmp_path, GAME).submissions
        return {each.team: ([m.id for m in each.members], files_of(each)) for each in found}

    return read


@pytest.mark.parametrize("wrapper", ["", "submissions/"])
def test_canvas(teams, wrapper):
    files = {
        "team_7_LATE_222_701_bot-2.py": BOT,
        "team_7_LATE_222_702_helper-1.py": b"",
        "series_333_703_bot.py": BOT + b"open(f'w-{n}.txt'), open('map-9.txt'), open('t.txt')",
        **{
            f"series_333_71{n}_{name}.txt": b""
            for n, name in enumerate(["w-1", "w-2", "map-9", "t-1"])
        },
        "plots_444_720_bot.zip": ZIP,
        "plots_444_721_plots.py": b"print(1)",
        "plots_444_722_report.pdf": b"",
        "data_555_730_bot.py": BOT,
        "data_555_731_tables.zip": zipped({"t.txt": ""}),
        "apart_556_732_bot.toml": b'run = "python bot.py"',
        "apart_556_733_code.zip": ZIP,
        "LATE_anon_aB3x9_740_bot.py": BOT,
        "anon_12345_741_bot.py": BOT,
        "typist_666_text.html": b"",
    }
    assert teams({wrapper + name: data for name, data in files.items()}) == {
        "team_7": (["222"], "bot.py helper.py"),
        "series": (["333"], "bot.py map-9.txt t.txt w-1.txt w-2.txt"),
        "plots": (["444"], "bot.py plots.py"),
        "data": (["555"], "bot.py tables.zip"),
        "apart": (["556"], "bot.py"),
        "anon_aB3x9": (["aB3x9"], "bot.py"),
        "anon_12345": (["12345"], "bot.py"),
        "typist": (["666"], None),
    }


@pytest.mark.parametrize("joint", ["/", "_/", "_"])
def test_moodle(teams, joint):
    files = {
        ("Ann Lee_1", "file", "bot.zip"): ZIP,
        ("Ann Lee_1", "file", "report.pdf"): b"",
        ("Ann Lee_1", "onlinetext", "onlinetext.html"): b"",
        ("Ann Lee_2", "file", "my_bot.py"): BOT,
        ("Typist_3", "onlinetext", "onlinetext.html"): b"",
        ("Jean-Luc Roy_4", "file", "bot.py"): BOT,
        ("Jean-Paul Roy_5", "file", "bot.py"): BOT,
    }
    assert teams({f"{w}_assignsubmission_{k}{joint}{n}": d for (w, k, n), d in files.items()}) == {
        "Ann Lee_1": (["1"], "bot.py"),
        "Ann Lee_2": (["2"], "my_bot.py"),
        "Typist": (["3"], None),
        "Jean-Luc Roy": (["4"], "bot.py"),
        "Jean-Paul Roy": (["5"], "bot.py"),
    }


@pytest.mark.parametrize("joint", ["/", "_"])
def test_a_moodle_group_counts_once(teams, joint):
    people = ["Team-A-Ann Lee_1", "Team-A-Jean-Luc Roy_2", "Team-B-Bo Wu_3", "Team-B-Cy Ng_4"]
    assert teams({f"{who}_assignsubmission_file{joint}bot.py": BOT for who in people}) == {
        "Team-A": (["1", "2"], "bot.py"),
        "Team-B": (["3", "4"], "bot.py"),
    }


def test_blackboard(teams):
    first, second = "attempt_2026-10-01-12-00-00", "attempt_2026-10-02-09-00-00"
    receipt = "Name: Zo\u00eb Lee (z_l)\r\n\tOriginal filename: a#.py\r\n"
    receipt += f"\tFilename: P_1_z_l_{second}_a.py"
    files = {
        f"P_1_z_l_{first}_old.py": BOT,
        f"P_1_z_l_{second}_a.py": BOT,
        f"P_1_z_l_{second}.txt": receipt.encode("cp1252"),
        f"P_1_s_2_{first}_bot.py": BOT,
        f"P_1_s_2_{first}_notes.txt": b"",
        f"P_1_s_2_{second}.txt": b"",
        f"P_1_s3_{first}.txt": b"Name: Typist (s3)",
    }
    assert teams(files) == {
        "Zo\u00eb Lee": (["z_l"], "a#.py"),
        "s_2": (["s_2"], "bot.py notes.txt"),
        "Typist": (["s3"], None),
    }


METADATA = b"""---
submission_1:
  :submitters:
  - :name: Ann Lee
    :sid: 007
    :email: ann@example.com
  - :name: No
    :sid:
  :created_at: !ruby/object:ActiveSupport::TimeWithZone
    utc: &1 2026-10-01 12:00:00.000000000 Z
...
submission_2:
  :submitters:
  - :name: A/B
    :sid: '2'
  :created_at: *1
"""


@pytest.mark.parametrize("export", ["", "assignment_9_export/"])
def test_gradescope(teams, tmp_path, export):
    files = {f"{export}submission_{n}/bot.py": BOT for n in (1, 2, 3)}
    assert teams(files | {f"{export}submission_metadata.yml": METADATA, "late.py": BOT}) == {
        "Ann Lee & No": (["007", ""], "bot.py"),
        "A-B": (["2"], "bot.py"),
        "submission_3": ([], "bot.py"),
        "late": ([], "late.py"),
    }
    members = [m for each in find_submissions(tmp_path, GAME).submissions for m in each.members]
    assert Member("gradescope", "007", "sid", "Ann Lee", "ann@example.com") in members


@pytest.mark.parametrize("text", [b"a: [", b"words", b"a:\n  :submitters: 5"])
def test_damaged_gradescope_metadata_is_named(teams, text):
    with pytest.raises(InputError, match=r"(?s)submission_metadata.yml.*Export the submissions"):
        teams({"submission_metadata.yml": text})


# The hashes are those that version 0.1.0 gave these files.
SMALL = b"import hushroom_sdk\nrun()\n"
OLD_CLASS = {
    "env.zip": zipped({"bot.py": SMALL, "env/pyvenv.cfg": ""}),
    "lee_111_900_bot.zip": zipped({"bot.py": SMALL}),
    "lee_111_901_notes.txt": b"",
    "Red Team-Ann Lee_1_assignsubmission_file/bot.py": SMALL,
    "Red Team-Bo Wu_2_assignsubmission_file/bot.py": SMALL,
    "team_x_222_902_bot.py": b"import helper\n" + SMALL,
    "team_x_222_903_helper.py": b"",
}
PLAIN = "a52ab9025877ba559064de58a25fbd9d5295dcaa9cb094a5db75cc1f52710a14"
OLD_HASHES = {
    "env": "596f37d3607d6ece40af71536b7950b530e9e5923b898d539dda96a7a652a933",
    "lee": PLAIN,
    "Red Team-Ann Lee_1_assignsubmission_file": PLAIN,
    "Red Team-Bo Wu_2_assignsubmission_file": PLAIN,
}


def test_teams_of_an_earlier_file_keep_their_names_and_hashes_until_they_resubmit(
    tmp_path, workspace
):
    def hashes():
        excluded = dict.fromkeys(["team_x_222_902_bot", "team_x_222_903_helper"])
        earlier = EarlierTeams(OLD_HASHES | excluded)
        teams = earlier.in_folder(find_submissions(tmp_path, GAME))
        return {each.team: earlier.snapshot(each, GAME, workspace).hash for each in teams}

    write_files(OLD_CLASS, tmp_path)
    now = hashes()
    assert now.pop("team_x")
    assert now == OLD_HASHES
    (tmp_path / "env.zip").write_bytes(zipped({"bot.py": SMALL, "e/pyvenv.cfg": ""}))
    assert hashes()["env"] == PLAIN


def test_members_are_stored_and_a_file_with_the_old_names_replays_nothing(tmp_path):
    old_name, out = "Ann Lee_1_assignsubmission_file", tmp_path / "r.hushroom"
    flags = "--game", "escape", "--rooms", 3, "--pair-seats", "", "--games", 1, "--out", out
    write_files({f"in/{old_name}/bot.py": BOT}, tmp_path)
    (tmp_path / "c.toml").write_text(f'[teams]\n"{old_name}" = "in/{old_name}"')
    hushroom("compete", tmp_path / "c.toml", *flags)
    with closing(sqlite3.connect(out)) as connection, connection:
        connection.execute("DELETE FROM meta WHERE key IN ('intake', 'members')")
    games = stored_games(out)
    hushroom("compete", tmp_path / "in", *flags)
    assert stored_games(out) == games
    with open_results(out) as results:
        ann = Member("moodle", "1", "participant", "Ann Lee")
        assert results.meta("members") == {old_name: [ann._asdict()]}
